base_sources += files('pattern.c', 'pattern_format.c', 'pattern_layout.c', 'pattern_parse.c', 'timestamp_formats.c', 'zone.c', 'zone_names.c')
