library_sources += files('fetcher.c', 'file.c', 'folder.c', 'walk.c')
