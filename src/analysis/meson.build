library_sources += files(
  'binning.c',
  'communication.c',
  'compare.c',
  'compare_pool.c',
  'compare_sides.c',
  'derive.c',
  'efficiency.c',
  'filter.c',
  'missing_ranks.c',
  'rates.c',
  'run_time.c',
  'verdict.c',
)
library_sources += files('outliers.c', 'rank_times.c', 'slow_hosts.c', 'spread.c')
library_sources += files('parameters.c', 'parameters_name.c', 'scaling.c', 'scaling_figures.c')

library_sources += files('weights.c')
