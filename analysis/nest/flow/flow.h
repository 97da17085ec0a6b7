/* A flow graph of the reads and writes that some code makes of variables.
 *
 * It follows calls, and pointers that were made from a variable's address, so `fill(scratch, i)`
 * writes `scratch`. Each access says where in the variable it falls, and how that depends on the
 * iteration of the parallel loops. */
#ifndef ANALYSIS_NEST_FLOW_FLOW_H
#define ANALYSIS_NEST_FLOW_FLOW_H

#include "analysis/nest.h"
#include "support/table.h"

/* How a value differs between the iterations of the parallel loops. */
enum variation {
    INVARIANT, /* One value throughout. */
    UNIFORM,   /* The same sequence of values in each iteration, as an inner loop's index has. */
    UNSETTLED, /* It starts the same in each, but may go its own way, as a stack's top does. */
    VARYING,
};

/* The bytes [low, high) of a variable. A dense access touches them all as its loops run. */
struct span {
    bool is_known, is_dense;
    int64_t low, high;
};

/* `left op right`, or just `left`. Tests that must agree within an iteration share one. */
struct condition {
    enum op op;
    const struct expr *left, *right;
    int version; /* Of the variables that it reads. */
    bool is_invariant;
};

/* The tests around an event, innermost first. */
struct guard {
    const struct condition *condition;
    const struct guard *outer;
};

enum event_kind {
    EVENT_JOIN,   /* It does nothing: paths meet or part here. */
    EVENT_BRANCH, /* Reached only if `condition` has `truth`. */
    EVENT_READ,
    EVENT_WRITE,
    EVENT_ADDRESS, /* A pointer to the variable is made. */
    EVENT_ESCAPE,  /* Such a pointer goes where it cannot be followed. */
};

struct event {
    enum event_kind kind;
    int number; /* Its place in the flow's list. */
    VEC(struct event *) next;

    const struct condition *condition;
    bool truth;
    bool skips;                /* It passes by a whole loop, or by all the cases of a switch. */
    const struct event *after; /* Or null. It cannot happen until that has: `k > 0` in a loop. */

    struct symbol *symbol;
    bool is_pointee; /* It concerns what a followed pointer variable points to. */
    const struct expr *expr;
    const struct stmt *stmt;      /* The innermost around it. */
    const struct stmt *loop;      /* The outermost loop around it, or null. */
    const struct directive *nest; /* The outermost annotated loop around it, or null. */
    const struct guard *guards;   /* The tests of the statements around it. */
    struct span span;
    enum variation address, control; /* Of where it falls, and of whether it happens. */
    bool is_whole;                   /* It certainly touches all of the variable. */
    bool is_optional;                /* Not every pass of its loops makes it. */
    bool is_pinned;                  /* Only one iteration makes it, as under `if (i == 0)`. */
    bool is_atomic, is_in_callee;
};

typedef VEC(struct event *) event_list;

struct flow {
    struct arena *arena;
    event_list events; /* In source order, with callees in place. The first is the entry. */
    struct event *exit;
    event_list loop_exits; /* Where each outermost annotated loop ends: see `nest`. */
    event_list library_calls;
    struct table by_variable, by_pointer;     /* See events_of. */
    const struct directive *malformed_atomic; /* Or null. */
    bool calls_unknown; /* Through a pointer, or to a function of the user's with no body here. */
};

/* One iteration of the innermost level. Also follows the pointer variables that are listed. */
const struct flow *iteration_flow(struct arena *arena, const struct nest *nest,
                                  symbol_list pointers);

/* A whole function, without its callees. */
const struct flow *function_flow(struct arena *arena, const struct symbol *function);

/* The events of one variable, or of what it points to, in order. */
event_list events_of(const struct flow *flow, const struct symbol *symbol, bool pointee);

/* The first of that kind, or null. */
const struct event *first_event(event_list events, enum event_kind kind);

#endif
