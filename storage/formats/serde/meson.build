storage_needs += [dependency('nettle')]
storage_sources += files('avro_decode.c', 'avro_encode.c', 'avro_schema.c', 'column_parser.c', 'csv.c', 'delimited.c',
  'fields.c', 'json.c', 'lazy_binary.c', 'regex.c', 'text_decoder.c', 'text_encoder.c', 'text_serde.c')
