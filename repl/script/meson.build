repl_sources += files('assignment.c', 'beeline.c', 'help.c', 'names.c', 'pipe.c', 'runner.c', 'script_file.c')
