# Built on request, by scripts/bench, with the same compiler and MPI as parprofsum.
executable('read-floor', 'benchmark/read-floor.c', dependencies: mpi_dep, build_by_default: false)

install_data('parprofsum-after', install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
install_data('completion.bash', rename: 'parprofsum',
  install_dir: get_option('datadir') / 'bash-completion/completions')
shared_module('slow-open', 'benchmark/slow-open.c', name_prefix: '', build_by_default: false)
