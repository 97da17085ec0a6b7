/* What a `#pragma omp` line says. Each is a DIRECTIVE_REGION or a DIRECTIVE_ALONE, since whether a
 * loop may leave the host compiler's OpenMP depends on the code around it (analysis/openmp/).
 *
 * The host compiler judges the syntax. What is not understood here is an `obstacle`, which leaves
 * the construct to that compiler. */
#ifndef PARSER_OMP_CONSTRUCT_H
#define PARSER_OMP_CONSTRUCT_H

#include "parser/directive.h"

/* A combined directive is a sum of these. */
enum omp_part {
    OMP_TARGET = 1 << 0,
    OMP_TEAMS = 1 << 1,
    OMP_DISTRIBUTE = 1 << 2,
    OMP_PARALLEL = 1 << 3,
    OMP_FOR = 1 << 4,
    OMP_LOOP = 1 << 5,
    OMP_SIMD = 1 << 6,
    OMP_SECTIONS = 1 << 7,
    OMP_ONE_THREAD = 1 << 8, /* master, masked, single and section */
    OMP_CRITICAL = 1 << 9,
    OMP_ATOMIC = 1 << 10,
    OMP_BARRIER = 1 << 11,
    OMP_DATA = 1 << 12, /* It only moves data, or declares what a device needs. */
    OMP_HINT = 1 << 13, /* It changes no result, on any number of threads. */

    OMP_STARTS_TEAM = OMP_TEAMS | OMP_PARALLEL,
    OMP_SHARES_LOOP = OMP_DISTRIBUTE | OMP_FOR | OMP_LOOP,
    OMP_ANY_LOOP = OMP_SHARES_LOOP | OMP_SIMD,
};

/* An entry of a clause's list. */
struct omp_item {
    struct symbol *symbol; /* The variable that it starts with. */
    struct token_range tokens;
    symbol_list named;    /* All its variables. */
    bool is_section;      /* It ends in `[first:count]`, with a count that is not plainly 0. */
    enum reduction_op op; /* In a reduction. */
    const char *step;     /* In a linear clause. */
};

typedef VEC(struct omp_item) omp_items;

struct omp_construct {
    unsigned parts;
    const char *name;     /* As written: "parallel for". */
    const char *obstacle; /* Or null. As in "a task". */

    omp_items privates, firstprivates, lastprivates, linears, reductions, maps;
    const char *condition; /* All its `if` clauses, or null. */
    const char *team_size; /* Of `num_threads`, or null. */
    bool shares_scalars;   /* defaultmap(tofrom: scalar) */
    bool orders_tasks;     /* It has a `depend` clause. */
};

/* The item for this variable, or null. */
const struct omp_item *find_omp_item(omp_items items, const struct symbol *symbol);

#endif
