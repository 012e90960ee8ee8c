library_sources += files('problem.c', 'profile.c', 'rate.c', 'statistics.c', 'summary.c')
