library_sources += files('outline.c', 'reader.c', 'slice.c', 'sums.c')
