# The program that test_papi_recording.py records. Without PAPI that test is skipped.
papi_dep = dependency('papi', required: false)
if papi_dep.found()
  executable(
    'heat',
    'heat.c',
    dependencies: [mpi_dep, papi_dep, meson.get_compiler('c').find_library('m', required: false)],
  )
endif
