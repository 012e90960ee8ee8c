library_sources += files('exact_sum.c', 'moments.c', 'selection.c')
