/* What an annotated loop nest means, worked out on the typed tree: which loops are parallel, and
 * what each variable from outside is to an iteration. The serial program is the meaning, so a
 * variable gets the cheapest role that keeps its serial values, whatever a clause calls it. */
#ifndef ANALYSIS_NEST_H
#define ANALYSIS_NEST_H

#include "analysis/nest/atomic.h"
#include "analysis/nest/counted.h"
#include "parser/parser.h"
#include "support/table.h"

/* Locals of the launch site, set once from the outermost loop's header. Its index takes the
 * values first + step * t for t in [0, count). The first has the index's type; the others are
 * longs, the step a signed one that counts elements for a pointer. They stand in for a header that
 * is not plain, or whose expressions have side effects or calls. */
#define NEST_FIRST "mc_first"
#define NEST_STEP "mc_step"
#define NEST_COUNT "mc_count"

enum role {
    ROLE_VALUE,        /* A scalar that the nest only reads, and never takes the address of. */
    ROLE_SHARED,       /* Memory: an array, a struct, or a scalar whose address the nest takes. */
    ROLE_ATOMIC,       /* A scalar in memory, which atomic statements change. */
    ROLE_INDEX,        /* Of one of the levels. The host works out its final value. */
    ROLE_PRIVATE,      /* Each iteration has its own, whose first contents do not matter. */
    ROLE_FIRSTPRIVATE, /* Each iteration has its own, which starts as a copy. */
    ROLE_REDUCTION,
};

/* A variable that outlives an iteration: one declared outside the nest, or a static anywhere. */
struct nest_variable {
    struct symbol *symbol;
    enum role role;
    bool named_by_callee;

    /* For an index or a private: its serial value may be read after the loop. */
    bool is_live;
    /* For a live private: the copy of the last iteration of the innermost level is its serial
     * value. Otherwise it is a scalar whose address the nest never takes, and the last iteration
     * that assigns to it decides; if none does, it keeps its value. */
    bool always_set;

    /* For a reduction, never REDUCE_SUB. An array without a section is reduced whole. With a
     * section of a pointer, the pointer itself is only read. A section's bounds do not change. */
    enum reduction_op op;
    struct expr *lower, *length; /* As in struct clause_item. */
    const struct type *element;  /* Arithmetic: what is left without pointer and dimensions. */
    bool is_logical;             /* Its updates take it for a truth value. */
    /* A scalar integer minimum or maximum whose updates convert it to a type that holds only its
     * values from `least` to `greatest`, as `if (strlen(s) > longest)` does with an int. Partial
     * results must start in that range, and a variable that starts outside it cannot be split. */
    bool is_narrowed;
    int64_t least, greatest;
    /* Or 0. A scalar integer minimum that is worked out in floating point, as by fminf, cannot
     * start a partial result from the greatest integer, which would round up and overflow. It
     * starts from these bits, which round down. So one that still holds them was never updated, and
     * is left out. */
    int64_t unset_mark;
};

struct nest {
    const struct directive *directive; /* The outermost; its `if`, `block` and `device` count. */
    struct symbol *function;
    /* Outermost first: collapsed loops, then those of directives directly inside. All but the first
     * are plain, and their headers only compute. Other annotated loops inside have been
     * checked, and mean what they would without their pragma. */
    VEC(struct counted_loop) levels;
    struct stmt *body; /* Of the innermost level. */
    /* All that the nest, its clauses or its callees name, in order of first appearance. */
    VEC(struct nest_variable) variables;
    VEC(struct map_clause) maps; /* Of all its directives, where they can be evaluated outside. */

    /* Or null. Why only the serial loop gives the serial result, as in "the value that 'w' has
     * after the loop". It is an obstacle to every device. */
    const char *serial_reason;
    struct loc serial_loc;
    bool needs_one_thread; /* On the CPU; a device may still run it, unless it has that reason. */
};

/* What one nest learns of the code around it, kept so that the next need not go through its whole
 * function again. A zeroed one is empty. Clear it when the tree changes, and to free it. */
struct nest_cache {
    struct arena *arena;
    struct table functions, variables; /* By symbol; see analysis/nest/liveness.c. */
};

void nest_cache_clear(struct nest_cache *cache);

/* For a directive with no `outer`. Returns null after reporting errors. */
struct nest *analyse_nest(struct unit *unit, struct nest_cache *cache,
                          const struct directive *directive);

/* Whether a partial result cannot start from the operator's identity; and what it starts from. */
static inline bool has_own_start(const struct nest_variable *variable)
{
    return variable->is_narrowed || variable->unset_mark;
}

static inline int64_t own_start(const struct nest_variable *variable)
{
    if (variable->unset_mark)
        return variable->unset_mark;
    return variable->op == REDUCE_MIN ? variable->greatest : variable->least;
}

/* Null for a variable that belongs to one iteration. */
const struct nest_variable *nest_variable(const struct nest *nest, const struct symbol *symbol);

#endif
