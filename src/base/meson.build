library_sources += files('array.c', 'buffer.c', 'decimal.c', 'error.c', 'index.c', 'text.c')
