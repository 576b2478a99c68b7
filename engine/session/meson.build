engine_sources += files('dispatch.c', 'names.c', 'query.c', 'session.c', 'set.c', 'spool.c', 'variables.c')
