library_sources += files(
  'commit.c',
  'hosts.c',
  'order.c',
  'pack.c',
  'problem.c',
  'profile.c',
  'rate.c',
  'samples.c',
  'sink.c',
  'statistics.c',
  'store.c',
  'summary.c',
)
