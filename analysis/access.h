/* Every access that a loop makes to its arrays, with its address as a polynomial.
 *
 * Locals that are set once are seen through, pointers too. What is left as an atom is a value, a
 * loop's index, or an expression that is no polynomial (i % 3, column[k], a local that changes).
 * Needs: pointers resolved, so that each pointer local lists its targets. */
#ifndef ANALYSIS_ACCESS_H
#define ANALYSIS_ACCESS_H

#include "analysis/poly.h"
#include "ir/loop.h"
#include "support/table.h"

typedef VEC(const struct ir_stmt *) loop_list;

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
    struct table loaded;      /* From a local that is set once, from memory, to that value. */
};

struct accesses *find_accesses(struct arena *arena, const struct ir_loop *loop);

/* An expression of the loop, with locals seen through. */
const struct ir_expr *see_through(const struct accesses *accesses, const struct ir_expr *expr);
/* An integer expression of the loop as a polynomial. Sets *may_wrap (if given), never clears it. */
struct poly poly_of(const struct accesses *accesses, const struct ir_expr *expr, bool *may_wrap);

/* Whether it reads neither memory nor a local that changes, and so keeps its value. */
bool is_stable(const struct accesses *accesses, const struct ir_expr *expr);
/* Whether it depends on values alone, so that the host can compute it. */
bool is_invariant(const struct ir_expr *expr);
bool poly_is_invariant(struct poly a);
/* A term as an invariant factor times the product of the atoms that vary. */
void split_invariant(struct arena *arena, const struct poly_term *term, struct poly *factor,
                     struct poly *varying);
/* The invariant multiple of such a product in a sum. Its atoms may be in other terms as well. */
struct poly invariant_multiple(struct arena *arena, struct poly sum, struct poly product);

/* Whether the access runs in every iteration of its loops. */
bool is_unconditional(const struct access *access);
/* Whether its address may depend on what memory holds, as that of a[index[i]] does. */
bool depends_on_data(const struct accesses *accesses, const struct access *access);
bool array_is_written(const struct accesses *accesses, const struct ir_array *array);

/* The iterations of an IR_FOR, as an ir_i64 that is never negative, with locals seen through. */
const struct ir_expr *trip_count(const struct accesses *accesses, const struct ir_stmt *loop);
const struct ir_expr *signed_step(const struct accesses *accesses, const struct ir_stmt *loop);
bool counts_up(const struct ir_stmt *loop);

#endif
