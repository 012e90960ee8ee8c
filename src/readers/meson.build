library_sources += files('table.c')
