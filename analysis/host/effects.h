/* What a stretch of host code that launches nothing may touch, said in terms that can be evaluated
 * just before it: boxes where subscripts are affine, else objects, else everything.
 *
 * A stretch is a loop, a call or a function's body. It is interpreted over symbolic values, callees
 * included. Conditions that vary within it are ignored, so the result may name more than is
 * touched, and none of its formulas can fault. */
#ifndef ANALYSIS_HOST_EFFECTS_H
#define ANALYSIS_HOST_EFFECTS_H

#include "analysis/host/effects/value.h"
#include "analysis/host/reach.h"

/* Among the first three, each covers those before it. */
enum use { USE_NONE, USE_READ, USE_WRITE, USE_OVERWRITE };

struct touch {
    enum use use;
    struct base base;
    struct affine offset; /* Unknown for the whole object. */
    struct amount size;
    bool may_go_back;         /* As for a value. */
    bool may_stray;           /* The base itself may lie outside the object: see strays.h. */
    const char *condition;    /* C text without which it cannot happen, or null. */
    const struct expr *cause; /* The lvalue or the argument, for --explain. */
};

/* Kinds of object that a store through a pointer may change. */
enum holds { HOLDS_INTEGERS = 1, HOLDS_POINTERS = 2, HOLDS_ANYTHING = 3 };

/* A call of another file's function, or through a pointer. */
struct outside_call {
    const struct expr *call;
    struct value callee;
    const struct value *arguments;
    bool is_sure;          /* No test or uncounted loop stands between it and the counted loops. */
    struct affine trips;   /* Of those, unless there is an uncounted one too. */
    const char *condition; /* As for a touch. */
};

struct effects {
    VEC(struct touch) touches;
    enum use everything;
    const struct expr *everything_cause; /* The access that could not be followed, or null. */
    unsigned reach;
    unsigned stored; /* enum holds */
    unsigned stored_in_statics;
    struct affine trips; /* Of the last counted nest, if there is one. */
    bool has_uncounted_loop;
    string_list doubtful_bounds; /* If one of these is huge, the boxes overflow and say nothing. */
    VEC(struct outside_call) calls; /* What these touch is not among the rest. */
};

/* Each says what holds just before `where`, a statement of `function`. */
struct effects loop_effects(const struct host_program *program, const struct symbol *function,
                            const struct stmt *where);

/* Of a loop apart from its outside calls, supposing that those launch nothing and that they store
 * only to what `stored` holds. `reach` is that of the rest. */
struct effects own_effects(const struct host_program *program, const struct symbol *function,
                           const struct stmt *where, unsigned reach, unsigned stored);

/* Of the bounds and clauses of an annotated loop. Its body is the runtime's to guard. */
struct effects header_effects(const struct host_program *program, const struct symbol *function,
                              const struct stmt *where);

/* Of one of a function's parameter_lengths, just before it in the parameter list. */
struct effects length_effects(const struct host_program *program, const struct symbol *function,
                              const struct expr *length);

/* Of a call to a library function or to one with a body, apart from evaluating the arguments.
 * An argument with a name in `held` is taken to lie in a variable of that name. */
struct effects call_effects(const struct host_program *program, const struct symbol *function,
                            const struct stmt *where, const struct expr *call,
                            const char *const *held);

/* Of a function's body, just inside another function that has the same parameters. */
struct effects body_effects(const struct host_program *program, const struct symbol *function);

/* The same for any number of calls that are given the same pointers, while no pointer changes. */
struct effects repeated_effects(const struct host_program *program, const struct symbol *function);

/* Adds to the effects, merging with what they hold. */
void add_touch(struct arena *arena, struct effects *effects, struct touch touch);

#endif
