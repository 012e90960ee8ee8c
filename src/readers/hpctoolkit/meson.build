library_sources += files(
  'hpcrun.c',
  'labels.c',
  'log.c',
  'metrics.c',
  'name.c',
  'reader.c',
  'sections.c',
  'totals.c',
)
