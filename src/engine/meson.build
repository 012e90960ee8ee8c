library_sources += files(
  'census.c',
  'discover.c',
  'exchange.c',
  'intake.c',
  'launch.c',
  'plan.c',
  'reduce.c',
  'statistics.c',
  'stream.c',
  'summarise.c',
  'team.c',
  'unify.c',
)
