library_sources += files(
  'derive.c',
  'filter.c',
  'missing_ranks.c',
  'rates.c',
  'run_time.c',
)
