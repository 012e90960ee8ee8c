library_sources += files('builtins.c', 'forest.c', 'plan.c', 'presence.c', 'sweep.c', 'totals.c')
