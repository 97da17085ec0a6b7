#include "support/table.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static const size_t BY_ADDRESS = SIZE_MAX;

struct table_slot {
    const void *key, *value;
    size_t length; /* Of a text key, else BY_ADDRESS. */
};

static size_t hash(const void *key, size_t length)
{
    uint64_t mixed = length == BY_ADDRESS ? (uintptr_t)key : 0;
    if (length != BY_ADDRESS)
        for (size_t at = 0; at < length; at++)
            mixed = mixed * 257 + ((const unsigned char *)key)[at];
    /* Fibonacci hashing: the high half of this product depends on all the low bits. */
    return (mixed * 0x9e3779b97f4a7c15U) >> 32;
}

static bool holds(const struct table_slot *slot, const void *key, size_t length)
{
    if (length == BY_ADDRESS)
        return slot->key == key;
    return slot->length == length && memcmp(slot->key, key, length) == 0;
}

static struct table_slot *find(const struct table *table, const void *key, size_t length)
{
    for (size_t at = hash(key, length);; at++) {
        struct table_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->key || holds(slot, key, length))
            return slot;
    }
}

static void grow(struct arena *arena, struct table *table)
{
    const struct table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 16;
    table->slots = NEW_ARRAY(arena, struct table_slot, table->capacity);
    for (size_t at = 0; at < old.capacity; at++)
        if (old.slots[at].key)
            *find(table, old.slots[at].key, old.slots[at].length) = old.slots[at];
}

void *table_get_text(const struct table *table, const char *key, size_t length)
{
    return table->count ? (void *)find(table, key, length)->value : NULL;
}

void table_put_text(struct arena *arena, struct table *table, const char *key, size_t length,
                    const void *value)
{
    if (2 * table->count >= table->capacity)
        grow(arena, table);
    struct table_slot *slot = find(table, key, length);
    table->count += !slot->key;
    *slot = (struct table_slot){key, value, length};
}

void *table_get(const struct table *table, const void *key)
{
    return table_get_text(table, key, BY_ADDRESS);
}

void table_put(struct arena *arena, struct table *table, const void *key, const void *value)
{
    table_put_text(arena, table, key, BY_ADDRESS, value);
}
