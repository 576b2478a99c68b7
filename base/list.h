/* list.h: growable arrays in an arena. A zeroed list is empty. Pushing may move the items, so always push with the
 * same arena, and never push to two copies of one list. */
#pragma once

#include "base/arena.h"

#define LIST(T)                                                                                                        \
    struct {                                                                                                           \
        T *at;                                                                                                         \
        size_t count, capacity;                                                                                        \
    }

/* Appends a value: LIST_PUSH(arena, &names, name). The list is evaluated more than once, the value once and first. */
#define LIST_PUSH(arena, list, ...)                                                                                    \
    do {                                                                                                               \
        __typeof__(*(list)->at) item_ = (__VA_ARGS__);                                                                 \
        if ((list)->count >= (list)->capacity)                                                                         \
            (list)->at = list_grow((arena), (list)->at, (list)->count, &(list)->capacity, sizeof item_);               \
        (list)->at[(list)->count++] = item_;                                                                           \
    } while (0)

/* Just past the last item. An empty list may have no array, and C11 does not let even 0 be added to NULL. */
#define LIST_END(list) ((list).count ? (list).at + (list).count : (list).at)

/* Copies the items to a larger array, leaving the old one readable for whoever holds a copy of the list. */
static inline void *list_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t item_size) {
    *capacity = count < 2 ? 4 : count * 2;
    void *larger = arena_alloc(arena, *capacity * item_size);
    return count ? __builtin_memcpy(larger, items, count * item_size) : larger;
}

typedef LIST(size_t) IndexList;
