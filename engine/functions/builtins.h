/* builtins.h: the rows of the built-in functions, one group for each file. registry.c lists the groups. */
#pragma once

#include "engine/functions/kernel.h"

/* operators/ and cast.c */
extern const FunctionGroup arithmetic_functions, comparison_functions, membership_functions, truth_functions,
    band_functions, conditional_functions, cast_functions;
/* math/ */
extern const FunctionGroup real_functions, rounding_functions, truncation_functions;
/* nested/ */
extern const FunctionGroup constructor_functions, array_functions;
/* text/ */
extern const FunctionGroup concat_functions, substring_functions, search_functions, case_functions, like_functions,
    regexp_functions, printf_functions, number_format_functions, encoding_functions, digest_functions, json_functions,
    url_functions, mask_functions;
/* time/ */
extern const FunctionGroup field_functions, date_functions, timezone_functions, interval_functions,
    cast_format_functions;
/* aggregate/ and table/ */
extern const FunctionGroup sum_functions, extreme_functions, moment_functions, collect_functions, percentile_functions,
    hypothetical_rank_functions, window_functions, generator_functions;
/* system/ and java/ */
extern const FunctionGroup hash_functions, session_functions, reflect_functions;
