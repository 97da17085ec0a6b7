/* What the steps of analyse_nest share, and the steps themselves in their order. */
#ifndef ANALYSIS_NEST_CHECK_H
#define ANALYSIS_NEST_CHECK_H

#include "analysis/nest/flow/flow.h"

typedef VEC(const struct directive *) directive_list;

struct checker {
    struct unit *unit;
    struct arena *arena;
    struct diag *diag;
    struct nest *nest;
    directive_list merged;   /* Those whose clauses hold for the whole nest, outermost first. */
    directive_list deeper;   /* Those in the innermost level's body. */
    const struct flow *flow; /* Of one iteration. */
    struct nest_cache *cache;
    struct arena *scratch; /* Freed once this nest is checked. */
};

/* levels.c: fills in the levels and the body, and sorts the directives. False after an error. */
bool find_levels(struct checker *checker);

/* jumps.c: reports jumps out of the nest and into it. */
void check_jumps(struct checker *checker);

/* roles.c: gives each variable its role, and reports those that carry a value between iterations.
 */
void assign_roles(struct checker *checker);

/* assign_roles leaves each variable that the nest changes to scalar.c or to aggregate.c. */
void assign_scalar_role(struct checker *checker, struct nest_variable *variable, event_list events,
                        const struct reduction_clause *reduction);
void assign_aggregate_role(struct checker *checker, struct nest_variable *variable,
                           event_list events);

/* ---- For all the steps */

/* What the clauses of the nest's pragmas call the variable. lastprivate counts as private. */
enum privacy { NO_CLAUSE, PRIVATE_CLAUSE, FIRSTPRIVATE_CLAUSE };
enum privacy privacy_of(const struct checker *checker, const struct symbol *symbol);

/* Whether the outermost pragma was written for OpenMP or OpenACC. */
bool has_foreign_pragma(const struct checker *checker);

/* Whether no pragma says that the iterations are independent. */
bool needs_proof(const struct checker *checker);

/* Notes that only the serial order gives the serial result. The first reason is kept. */
void run_serially(struct checker *checker, struct loc loc, const char *reason);

#endif
