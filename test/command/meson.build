command_tests = [
  'arbor_corpus',
  'arbor_reader',
  'archives',
  'bins',
  'profstats',
  'hpctoolkit_corpus',
  'hpctoolkit_reader',
  'campaign',
  'comb',
  'comb_corpus',
  'cube_own_specs',
  'cube_remap',
  'cube_remap_corpus',
  'cube_corpus',
  'cube_reader',
  'cube_check',
  'cube_merge',
  'cube_writer',
  'papi_corpus',
  'papi_reader',
  'papi_writer',
  'command',
  'compare',
  'engine',
  'exports',
  'cube_score',
  'hpcsummary',
  'html_data',
  'library',
  'outliers',
  'outputs',
  'page_analyses',
  'page_campaign',
  'page_run',
  'report',
  'slurm',
  'saved',
  'scaling',
  'square',
  'stream',
  'samples',
  'table',
  'verdict',
]

python = find_program('python3')
mpiexec = find_program('mpiexec', 'mpirun')
command_env = {
  'PARPROFSUM': parprofsum.full_path(),
  'PARPROFSUM_BUILD': meson.project_build_root(),
  'MPIEXEC': mpiexec.full_path(),
  'PYTHONDONTWRITEBYTECODE': '1',
}

foreach name : command_tests
  test(name, python, args: files('test_' + name + '.py'), env: command_env, depends: parprofsum,
    suite: 'command', timeout: 900)
endforeach
