command_sources += files('commands.c', 'main.c', 'outputs.c', 'request.c', 'summary.c', 'unmatched.c')
