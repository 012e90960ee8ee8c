command_sources += files('console.c', 'progress.c', 'terminal.c')
