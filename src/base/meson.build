library_sources += files(
  'arena.c',
  'array.c',
  'buffer.c',
  'decimal.c',
  'error.c',
  'index.c',
  'text.c',
  'units.c',
)
