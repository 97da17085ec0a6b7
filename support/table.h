/* Hash tables in an arena. A zeroed one is empty. They cannot be iterated, so that
 * nothing the compiler prints depends on an address. One table holds one kind of key. */
#ifndef SUPPORT_TABLE_H
#define SUPPORT_TABLE_H

#include "support/arena.h"

struct table {
    struct table_slot *slots;
    size_t count, capacity;
};

/* Keyed by address. A missing key gives null. */
void *table_get(const struct table *table, const void *key);
void table_put(struct arena *arena, struct table *table, const void *key, const void *value);

/* Keyed by text, which must outlive the table. */
void *table_get_text(const struct table *table, const char *key, size_t length);
void table_put_text(struct arena *arena, struct table *table, const char *key, size_t length,
                    const void *value);

#endif
