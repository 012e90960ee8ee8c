library_sources += files(
  'exact_sum.c',
  'histogram.c',
  'moments.c',
  'selection.c',
)
