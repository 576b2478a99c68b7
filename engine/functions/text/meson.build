engine_sources += files('case_conversion.c', 'concat.c', 'digests.c', 'digits.c', 'encodings.c', 'json.c',
  'json_path.c', 'like.c', 'masks.c', 'number_format.c', 'printf.c', 'regexp.c', 'search.c', 'substring.c', 'url.c')
