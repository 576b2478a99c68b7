engine_sources += files('arrays.c', 'constructors.c', 'item_search.c')
