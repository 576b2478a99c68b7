engine_sources += files('bucket_planning.c', 'bucket_pruning.c', 'build_sides.c', 'file_selection.c',
  'grouping_sets.c', 'join_alternatives.c', 'join_methods.c', 'join_ranges.c')
