library_sources += files(
  'csv.c',
  'csv_cell.c',
  'format.c',
  'grid.c',
  'json.c',
  'markdown_text.c',
  'output_file.c',
  'region_tables.c',
  'style.c',
  'table.c',
  'text.c',
  'units.c',
)
