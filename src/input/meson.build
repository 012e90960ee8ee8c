library_sources += files('file.c', 'walk.c')
