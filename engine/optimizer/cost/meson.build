engine_sources += files('array_joins.c', 'cardinality.c', 'eager_aggregation.c', 'join_order.c',
  'running_aggregation.c', 'selectivity.c', 'window_totals.c')
