library_sources += files('columns.c', 'delimited.c', 'json_lines.c', 'number.c', 'reader.c',
  'rows.c', 'samples.c')
