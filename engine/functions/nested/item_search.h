/* item_search.h: finds a value among the items of an array, or the keys of a map. */
#pragma once

#include "engine/functions/function.h"

#define NO_ITEM UINT32_MAX

/* The call's first argument is the array or the map, and its second the value. Gives, for each chosen row, the
 * children's row of the first item that equals the value; NO_ITEM if none does, or if either argument is NULL. */
const uint32_t *item_search(const Call *call);
