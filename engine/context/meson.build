engine_sources += files('client.c', 'context.c', 'settings.c', 'table_access.c')
