/* OpenMP's data-sharing rules, for a construct that runs on one thread.
 *
 * That thread still has its own copy of each private variable, so the original keeps its value. The
 * copy is an ordinary local that hides the original, and later stages need know nothing of it. */
#ifndef ANALYSIS_OPENMP_SHARING_H
#define ANALYSIS_OPENMP_SHARING_H

#include "parser/omp_construct.h"
#include "parser/parser.h"

enum copy_kind {
    COPY_FRESH,
    COPY_INITIALISED,
    COPY_REDUCED, /* It joins the original when the construct ends. */
};

struct private_copy {
    const struct symbol *symbol;
    enum copy_kind kind;
    enum reduction_op op;
};

typedef VEC(struct private_copy) private_copies;

private_copies find_private_copies(const struct unit *unit, const struct directive *directive);

/* What `#pragma mc parallel for` must be told about a loop, from its own clauses and from those of
 * the constructs around it. An item with no tokens stands for its whole variable. */
struct loop_clauses {
    int collapse;
    omp_items privates, firstprivates, lastprivates, reductions, maps;
};

struct loop_clauses find_loop_clauses(const struct unit *unit, const struct directive *directive);

bool is_loop_construct(const struct directive *directive);

/* The nearest OpenMP construct around this one, or null. `target data` does not count. */
const struct directive *enclosing_construct(const struct directive *directive);

/* Whether each thread that runs this construct has its own. Null stands for a called function. */
bool is_per_thread(const struct directive *team, const struct symbol *variable);

#endif
