library_sources += files('log.c', 'name.c')
