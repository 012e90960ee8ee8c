library_sources += files('archive.c', 'catalogue.c', 'fetcher.c', 'file.c', 'folder.c', 'walk.c')
