engine_sources += files('arithmetic.c', 'band.c', 'compare.c', 'conditional.c', 'decimal_arithmetic.c',
  'exact_text.c', 'in_between.c', 'truth.c')
