library_sources += files('json_input.c', 'table.c')
subdir('papi')
subdir('hpctoolkit')
