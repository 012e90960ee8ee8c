library_sources += files('events.c', 'filter.c', 'plan.c', 'suggest.c', 'tally.c', 'text.c')
