# The application that test_library.py runs. It sees the public header and the shared library only.
executable('client', 'client.c', include_directories: include_directories('../../include'),
  link_with: libparprofsum, dependencies: mpi_dep)
