engine_sources += files('array_joins.c', 'asof_joins.c', 'cardinality.c', 'eager_aggregation.c', 'inequality_join.c',
  'join_order.c', 'running_aggregation.c', 'selectivity.c', 'unmatched_rows.c', 'window_totals.c')
