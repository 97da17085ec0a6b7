/* What the files that build a flow share: they walk statements, branches and expressions.
 * They make one pass in source order, and keep an estimate of each variable's value. */
#ifndef ANALYSIS_NEST_FLOW_BUILDER_H
#define ANALYSIS_NEST_FLOW_BUILDER_H

#include "analysis/nest/flow/estimate.h"

enum { MASK_BITS = 64 }; /* Loops and levels past this many have no bit in a uint64_t. */

/* A construct that jumps may leave: a loop, a switch, a callee or the iteration. */
struct jump_scope {
    const struct stmt *stmt;
    struct event *on_break, *on_continue, *dispatch;
    const struct counted_loop *counted; /* Or null. */
    struct event *repeat;               /* A loop's way back to its top. */
    int first_affected;                 /* The first event that a jump may have skipped, or 0. */
    int first_event;
    enum variation jumps; /* Of whether they are taken. */
    struct jump_scope *outer;
};

/* One function being followed. */
struct frame {
    const struct symbol *function;
    struct jump_scope scope;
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
    struct jump_scope *scope;
    struct frame *frame;
    struct table estimates; /* By variable. */
    struct table followed;  /* The callees that are in the flow already. */
    VEC(struct condition *) conditions;
    int version;
};

/* ---- flow.c */

/* A new event in the present context, which nothing leads to yet. */
struct event *add_event(struct builder *builder, enum event_kind kind);
/* Control passes to the event. After jump_to, it does not go on from there to what is built next.
 */
void flow_to(struct builder *builder, struct event *event);
void jump_to(struct builder *builder, struct event *event);

/* ---- stmt.c, loop.c, expr.c and call.c */

void trace_stmt(struct builder *builder, const struct stmt *stmt);
void trace_loop(struct builder *builder, const struct stmt *stmt);
struct estimate trace_expr(struct builder *builder, const struct expr *expr);
struct estimate trace_initializer(struct builder *builder, const struct initializer *initializer,
                                  const struct type *type);
struct estimate trace_call(struct builder *builder, const struct expr *call);

/* ---- branch.c */

void trace_if(struct builder *builder, const struct stmt *stmt);
/* Forks on a condition, and returns the two ways: [0] where it fails, [1] where it holds. */
void fork_on(struct builder *builder, struct condition condition, struct estimate value,
             struct event *ways[2]);
/* Goes on at `yes` or `no`, and puts what follows under the test's control. */
void trace_test(struct builder *builder, const struct expr *test, struct event *yes,
                struct event *no);

/* ---- jump.c */

void open_jump_scope(struct builder *builder, struct jump_scope *scope, const struct stmt *stmt);
void close_jump_scope(struct builder *builder, struct jump_scope *scope);
/* A jump here may skip the rest of the scope, and with `affects_earlier` its later passes too. */
void note_jump(struct builder *builder, struct jump_scope *scope, bool affects_earlier);
struct event *label_event(struct builder *builder, const struct stmt *label);
void trace_jump(struct builder *builder, const struct stmt *stmt);
void trace_switch(struct builder *builder, const struct stmt *stmt);
void trace_case(struct builder *builder, const struct stmt *stmt);

/* ---- access.c */

struct estimate estimate_of(const struct builder *builder, const struct symbol *variable);
void set_estimate(struct builder *builder, const struct symbol *variable, struct estimate value);
/* Gives a new variable its first value. `lifetime` holds whatever may change it. */
void bind_estimate(struct builder *builder, const struct symbol *variable, struct estimate value,
                   const struct stmt *lifetime);

struct estimate trace_address(struct builder *builder, const struct expr *place);
/* An access of `size` bytes at `address`, or of an unknown number if that is negative. */
void trace_access(struct builder *builder, enum event_kind kind, const struct expr *expr,
                  struct estimate address, int64_t size);
struct estimate trace_load(struct builder *builder, const struct expr *place,
                           struct estimate address);
void trace_store(struct builder *builder, const struct expr *place, struct estimate address,
                 int64_t size, struct estimate value);
/* `source` is null for an increment. `updates` says that the target is read first. */
struct estimate trace_assignment(struct builder *builder, const struct expr *target,
                                 const struct expr *source, bool updates);

#endif
