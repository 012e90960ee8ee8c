unit_tests = [
  'analysis',
  'comb',
  'containers',
  'cube_spec',
  'cubepl',
  'cube_writer',
  'decimal',
  'export',
  'fetcher',
  'grid',
  'histogram',
  'hpctoolkit_text',
  'markdown_text',
  'moments',
  'profile',
  'selection',
  'sink',
  'tail',
  'text',
  'units',
  'writers',
  'arbor_tree',
  'hpcrun_bounds',
  'hpctoolkit_labels',
  'papi_load',
  'papi_scanner',
]

foreach name : unit_tests
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [core_dep, cmocka_dep]),
    suite: 'unit', timeout: 120)
endforeach
