#include "support/arena.h"

#include "support/integer.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 20 };

/* A sanitized build sets this to 0, so that each block has its own bounds. */
#ifndef LARGEST_POOLED
#define LARGEST_POOLED (CHUNK_BYTES / 4)
#endif

struct chunk {
    struct chunk *previous;
    alignas(max_align_t) char bytes[];
};

struct arena {
    struct chunk *chunks;
    char *unused;
    size_t unused_bytes;
};

static void *zeroed(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory) {
        fputs("mesicc: error: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static char *add_chunk(struct arena *arena, size_t size)
{
    struct chunk *chunk = zeroed(sizeof *chunk + size);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

struct arena *arena_new(void)
{
    return zeroed(sizeof(struct arena));
}

void arena_free(struct arena *arena)
{
    for (struct chunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        free(chunk);
    }
    free(arena);
}

void *arena_alloc(struct arena *arena, size_t size)
{
    if (size > LARGEST_POOLED)
        return add_chunk(arena, size);
    size = (size_t)round_up(max_of((int64_t)size, 1), alignof(max_align_t));
    if (size > arena->unused_bytes) {
        arena->unused = add_chunk(arena, CHUNK_BYTES);
        arena->unused_bytes = CHUNK_BYTES;
    }
    void *memory = arena->unused;
    arena->unused += size;
    arena->unused_bytes -= size;
    return memory;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_vformat(struct arena *arena, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, values);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = arena_vformat(arena, format, values);
    va_end(values);
    return text;
}
