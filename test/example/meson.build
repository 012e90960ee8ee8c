# The program that test_papi_recording.py records. Without PAPI it checks only measurements/.
papi_dep = dependency('papi', required: false)
recorded_programs = []
if papi_dep.found()
  recorded_programs += executable('heat', 'heat.c',
    dependencies: [mpi_dep, papi_dep, cc.find_library('m', required: false)])
endif

test('papi_recording', python, args: files('../command/test_papi_recording.py'), env: command_env,
  depends: [parprofsum, preloads, recorded_programs], suite: 'command', timeout: 900)
