library_sources += files('parprofsum.c', 'settings.c')
