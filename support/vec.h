/* Growing arrays in an arena. A zeroed one is empty. */
#ifndef SUPPORT_VEC_H
#define SUPPORT_VEC_H

#include "support/arena.h"

#define VEC(type)            \
    struct {                 \
        type *items;         \
        int count, capacity; \
    }

/* `value` is evaluated first, so it may itself push to the same array. */
#define VEC_PUSH(arena, vec, ...)                                                      \
    do {                                                                               \
        __typeof__(*(vec).items) pushed_ = __VA_ARGS__;                                \
        if ((vec).count >= (vec).capacity)                                             \
            (vec).items = vec_grow((arena), (vec).items, (vec).count, &(vec).capacity, \
                                   sizeof(__typeof__(pushed_)));                       \
        (vec).items[(vec).count++] = pushed_;                                          \
    } while (0)

/* Declares `item` as a pointer to each element in turn. The array must not grow meanwhile. */
#define VEC_EACH(item, vec)                                                                      \
    for (__typeof__(*(vec).items) *item = (vec).items; item && item < (vec).items + (vec).count; \
         item++)

#define VEC_LAST(vec) ((vec).items[(vec).count - 1])

typedef VEC(const char *) string_list;

void *vec_grow(struct arena *arena, const void *items, int count, int *capacity, size_t item_size);

#endif
