library_sources += files('document.c', 'file.c', 'load.c', 'reader.c', 'scanner.c')
