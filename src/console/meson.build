command_sources += files('console.c', 'progress.c', 'signals.c', 'terminal.c')
