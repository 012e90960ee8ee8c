unit_tests = [
  'analysis',
  'arbor_tree',
  'comb',
  'containers',
  'cube_spec',
  'cube_writer',
  'cubepl',
  'decimal',
  'export',
  'fetcher',
  'grid',
  'histogram',
  'hpcrun_bounds',
  'hpctoolkit_labels',
  'hpctoolkit_text',
  'markdown_text',
  'moments',
  'papi_load',
  'papi_scanner',
  'profile',
  'region_limit',
  'selection',
  'sink',
  'tail',
  'text',
  'units',
  'writers',
]

foreach name : unit_tests
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [core_dep, cmocka_dep]),
    suite: 'unit', timeout: 120)
endforeach
