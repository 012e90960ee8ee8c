library_sources += files('json_input.c', 'table.c')
subdir('arbor')
subdir('papi')
subdir('hpctoolkit')
