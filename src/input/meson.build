library_sources += files('archive.c', 'catalogue.c', 'fetcher.c', 'file.c', 'folder.c', 'walk.c')
library_sources += files('text_file.c')
