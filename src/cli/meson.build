command_sources += files('commands.c', 'compare.c', 'main.c', 'outputs.c', 'request.c', 'serve.c', 'summary.c', 'unmatched.c')
