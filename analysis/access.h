/* Every access that a loop makes to its arrays, with its address as a polynomial.
 *
 * Locals that are set once are seen through, pointers too. What is left as an atom is a value, a
 * loop's index, or an expression that is no polynomial (i % 3, column[k], a local that changes).
 * Needs: pointers resolved, so that each pointer local lists its targets. */
#ifndef ANALYSIS_ACCESS_H
#define ANALYSIS_ACCESS_H

#include "analysis/symbolic.h"
#include "ir/loop.h"
#include "support/table.h"

typedef VEC(const struct ir_stmt *) loop_list;

int position_in(const loop_list *loops, const struct ir_stmt *loop); /* Or -1. */

struct access {
    const struct ir_array *array;
    const struct ir_expr *place; /* As it stands in `stmt`. */
    const struct ir_stmt *stmt;
    bool writes, is_atomic; /* An atomic update is one access, which writes. */
    int64_t size;           /* In bytes. */
    /* In bytes from the array's pointer; for a linked array, from the pointer that `row`, an
     * IR_LINK, gives. Unknown where the pointer changes as it runs or has several targets. */
    bool has_offset;
    struct poly offset;
    const struct ir_expr *row;
    bool may_wrap;   /* The offset is right only if no unsigned or narrowed value wrapped. */
    loop_list loops; /* The IR_FORs around it, outermost first. */
    /* Stable conditions that hold wherever it runs, with locals seen through; `if (c) continue;`
     * gives the rest of its block !c. */
    ir_expr_list guards;
    /* It runs in exactly those iterations of `loops` where all `guards` hold: no while, switch,
     * break, goto or test of memory has a say. */
    bool guards_are_all;
};

static inline struct loc access_loc(const struct access *access)
{
    return access->place->loc.file ? access->place->loc : access->stmt->loc;
}

struct accesses {
    struct arena *arena;
    const struct ir_loop *loop;
    VEC(struct access) list;  /* In the order in which an iteration makes them. */
    struct table definitions; /* From a local that is seen through to its value. */
    struct table indices;     /* From an index to its IR_FOR. */
    struct table loaded; /* From a local that is set once but is not seen through, to its value. */
};

struct accesses *find_accesses(struct arena *arena, const struct ir_loop *loop);

/* Whether the access runs in every iteration of its loops. */
bool is_unconditional(const struct access *access);
/* Whether its address may depend on what memory holds, as that of a[index[i]] does. */
bool depends_on_data(const struct accesses *accesses, const struct access *access);
/* Whether it may lie at an address that its size does not divide. */
bool is_packed(const struct access *access);
/* Whether it is made by one of the block's statements, or inside one. */
bool block_holds(const ir_block *block, const struct access *access);
/* The read of the pointer that a row's access goes through, or null. */
const struct access *row_pointer_read(const struct accesses *accesses, const struct access *access);
bool array_is_written(const struct accesses *accesses, const struct ir_array *array);

#endif
