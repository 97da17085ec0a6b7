/* What the files that build a flow share: they walk statements, branches and expressions.
 * They make one pass in source order, and keep an estimate of each variable's value. */
#ifndef ANALYSIS_NEST_FLOW_BUILDER_H
#define ANALYSIS_NEST_FLOW_BUILDER_H

#include "analysis/nest/flow.h"
#include "support/table.h"

/* The values of an integer, or the byte offsets of a pointer. It takes `count` different ones as
 * the loops in the bit set `loops` run; a count of 0 means that this is not known. */
struct range {
    bool is_known;
    int64_t low, high, count;
    uint64_t loops;
};

struct target {
    struct symbol *symbol;
    bool is_pointee;
};

struct estimate {
    enum variation variation;
    int version; /* Grows whenever a variable that it was computed from is assigned. */
    struct range range;
    VEC(struct target) targets; /* What a pointer may point into. */
};

/* A construct that jumps may leave: a loop, a switch, a callee or the iteration. */
struct scope {
    const struct stmt *stmt;
    struct event *on_break, *on_continue, *dispatch;
    const struct counted_loop *counted; /* Or null. */
    struct event *repeat;               /* A loop's way back to its top. */
    int first_affected;                 /* The first event that a jump may have skipped, or 0. */
    int first_event;
    enum variation jumps; /* Of whether they are taken. */
    struct scope *outer;
};

/* One function being followed. */
struct frame {
    const struct symbol *function;
    struct scope scope;
    struct table labels;
    struct estimate result;
    struct frame *caller;
};

/* What holds inside the statement being walked. */
struct context {
    const struct stmt *stmt, *loop;
    const struct directive *nest;
    const struct guard *guards;
    enum variation control;
    uint64_t pinned; /* A bit for each level whose index is fixed. */
    int loop_depth;
    bool is_optional;
    const struct expr *atomic_target;
};

struct builder {
    struct arena *arena;
    struct flow *flow;
    const struct nest *nest; /* Null for a function's flow. */
    struct event *at;        /* Where control is; null after a jump. */
    struct context context;
    struct scope *scope;
    struct frame *frame;
    struct table estimates, followed;
    VEC(struct condition *) conditions;
    int version;
};

static inline enum variation most_varied(enum variation a, enum variation b)
{
    return a > b ? a : b;
}

struct event *add_event(struct builder *builder, enum event_kind kind);
void flow_to(struct builder *builder, struct event *event);
void jump_to(struct builder *builder, struct event *event);
void trace_stmt(struct builder *builder, const struct stmt *stmt);
void trace_if(struct builder *builder, const struct stmt *stmt);
/* Forks on a condition, and returns the two ways: [0] where it fails, [1] where it holds. */
void fork_on(struct builder *builder, struct condition condition, struct estimate value,
             struct event *ways[2]);
/* Goes on at `yes` or `no`, and puts what follows under the test's control. */
void trace_test(struct builder *builder, const struct expr *test, struct event *yes,
                struct event *no);
/* Returns false if the callee cannot be followed. */
bool trace_callee(struct builder *builder, const struct symbol *function,
                  const struct estimate *arguments, int count, struct estimate *result);

struct estimate trace_expr(struct builder *builder, const struct expr *expr);
struct estimate trace_initializer(struct builder *builder, const struct initializer *initializer,
                                  const struct type *type);
struct estimate either(struct builder *builder, struct estimate a, struct estimate b);
void set_estimate(struct builder *builder, const struct symbol *variable, struct estimate value);
/* Gives a new variable its first value. `lifetime` holds whatever may change it. */
void bind_estimate(struct builder *builder, const struct symbol *variable, struct estimate value,
                   const struct stmt *lifetime);

#endif
