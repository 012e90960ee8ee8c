command_sources += files('commands.c', 'compare.c', 'main.c', 'outputs.c', 'request.c', 'serve.c', 'summary.c', 'unmatched.c')
command_sources += files('commands.c', 'main.c', 'outputs.c', 'request.c', 'serve.c', 'summary.c', 'unmatched.c')
command_sources += files('extrap_warning.c', 'scaling.c')
command_sources += files('commands.c', 'main.c', 'outputs.c', 'request.c', 'samples.c', 'serve.c', 'summary.c', 'unmatched.c')
