/* Tiles: the part of an array that a block reads in one stage, as a box with strides.
 *
 * A tile is only a cache. Element (c0, c1, ..) is what lies at origin + c0 * stride0 + .., so the
 * subscripts need not be the user's, and it does no harm if two elements share an address. */
#ifndef KERNEL_PLAN_STAGING_TILE_H
#define KERNEL_PLAN_STAGING_TILE_H

#include "kernel/form/queries.h"

enum { MAX_TILE_DIMENSIONS = 5 };
enum { CHUNKED = AXES, UNROLLED }; /* What moves through a tile, besides the axes. */

/* A loop that moves through the tile: each iteration is `multiple` places along `dimension`. */
struct tile_term {
    const struct ir_stmt *loop;
    int source; /* An axis, CHUNKED, or UNROLLED for a short loop inside the stage. */
    int dimension;
    int64_t multiple;
    int64_t extent; /* Its iterations in one tile. */
};

struct tile_member {
    const struct access *access;
    int64_t shift[MAX_TILE_DIMENSIONS]; /* From the first member. */
    bool is_repeat;                     /* An earlier one reads the same element. */
};

struct tile_dimension {
    struct poly stride; /* In bytes of the array. */
    int64_t low;        /* The first place, counted from the first member's first iteration. */
    int64_t extent;
    int64_t pitch; /* In elements of shared memory. */
};

struct tile {
    const struct ir_array *array;
    const struct ir_type *type;
    VEC(struct tile_term) terms;
    VEC(struct tile_member) members;
    /* The first has the stride of one element; its extent may be 1. */
    struct tile_dimension dimensions[MAX_TILE_DIMENSIONS];
    int dimension_count;
    /* The serial loop reads its corners. Otherwise each load is checked against the buffer. */
    bool is_exact;
    const struct ir_expr *assumes;

    /* The same for every block, and small: it is a kernel parameter, and not in shared memory. */
    bool is_table;
    int padding[2]; /* Places before and after each row, which only whole vectors load. */
    int innermost;  /* The dimension whose neighbours are neighbours in shared memory. */
    int width;      /* The elements that one instruction copies. */
    int64_t volume; /* In elements of shared memory, padding included. */
};

typedef VEC(struct tile) tile_list;

/* Groups the reads that `body` makes. `chunked` is the loop whose body it is, or null. Only arrays
 * that nothing in the kernel writes qualify, since a tile is never written back. */
tile_list find_tiles(const struct form *form, const struct ir_stmt *chunked, const ir_block *body);
/* Why an access is in no tile; null if it can be. */
const char *why_untiled(const struct form *form, const struct access *access);

const struct tile_term *tile_term_of(const struct tile *tile, int source); /* Or null. */
int64_t tile_elements(const struct tile *tile);

#endif
