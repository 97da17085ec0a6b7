/* The steps of analyse_nest, one for each file of this folder. */
#ifndef ANALYSIS_NEST_CHECK_H
#define ANALYSIS_NEST_CHECK_H

#include "analysis/nest/flow.h"

typedef VEC(const struct directive *) directive_list;

struct checker {
    struct unit *unit;
    struct arena *arena;
    struct diag *diag;
    struct nest *nest;
    directive_list merged; /* Those whose clauses hold for the whole nest, outermost first. */
    directive_list deeper; /* Those in the innermost level's body. */
    const struct flow *flow;
    const struct flow *function_flow; /* Made when liveness first needs it. */
    struct arena *scratch;            /* Holds that, which each of a function's loops makes anew. */
};

/* Fills in the levels and the body, and sorts the directives. False after an error. */
bool find_levels(struct checker *checker);

/* Reports jumps out of the nest and into it. */
void check_jumps(struct checker *checker);

/* Gives each variable its role, and reports those that carry a value between iterations. */
void assign_roles(struct checker *checker);

/* Notes that only the serial order gives the serial result. The first reason is kept. */
void run_serially(struct checker *checker, struct loc loc, const char *reason);

/* The reduction clause that covers the variable in this nest, or null. */
const struct reduction_clause *reduction_of(const struct checker *checker,
                                            const struct symbol *symbol);

/* Checks that these events are all updates by the clause's operator, and describes the variable. */
void make_reduction(struct checker *checker, struct nest_variable *variable,
                    const struct reduction_clause *clause, event_list events);

/* Makes it a sum, a product, a minimum or a maximum, if these events are all updates of one. */
bool find_reduction(struct checker *checker, struct nest_variable *variable, event_list events);

/* Whether an array or struct with these events is working space, which each iteration fills at
 * the same places and then reads. */
bool is_scratch(const struct flow *flow, event_list events);
/* Whether its last write seems to undo an earlier one: x[i] += h; ...; x[i] -= h; */
bool undoes_its_writes(event_list events);
/* For one that only a clause makes private: a read that seems to want what an earlier iteration
 * left, or null. `reads_original` says that the clause is firstprivate. */
const struct event *inherited_read(const struct flow *flow, event_list events, bool reads_original);
/* Whether each iteration writes all of it before reading any. */
bool is_overwritten(const struct flow *flow, event_list events);
/* Whether the last iteration writes every byte that any iteration does. */
bool last_iteration_decides(const struct flow *flow, event_list events);

/* Whether the value that the variable has after the nest may be read. */
bool is_live_after(struct checker *checker, const struct symbol *symbol);
/* Whether the variable may have been given a value, other than as working space. */
bool may_hold_value(struct checker *checker, const struct symbol *symbol);
/* Whether it is a local that nothing sets but annotated loops. */
bool starts_undefined(struct checker *checker, const struct symbol *symbol);

#endif
