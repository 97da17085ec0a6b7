/* The interpreter behind effects.h. A value is given a formula only in terms of what the stretch
 * never changes. What it changes is learnt on the way, so passes repeat until one learns nothing.
 */
#ifndef ANALYSIS_HOST_EFFECTS_STRETCH_H
#define ANALYSIS_HOST_EFFECTS_STRETCH_H

#include "analysis/host/effects.h"

/* The stretch itself, or one call inside it. */
struct frame {
    struct frame *caller;
    const struct host_function *function;
    struct table bindings; /* Variable to struct value: those set once, and loop counters. */
    struct value result;
    int return_count;
};

struct stretch {
    struct arena *arena;
    const struct host_program *program;
    const struct symbol *function;
    const struct stmt *where;  /* Formulas use the names that are in scope just before it. */
    struct token_range tokens; /* Variables declared among these are created by the stretch. */

    struct table changed;    /* Variable to struct value: all that is stored in it. */
    unsigned stored;         /* enum holds, for memory that pointers reach. */
    unsigned stored_outside; /* What outside calls may store, to this file's statics too. */
    bool learnt;             /* In this pass. */

    struct effects effects;
    struct frame *frame;
    const char *condition; /* C text that holds whenever the running code is reached, or null. */
    struct affine trips;   /* How often the running code is sure to be reached, if that is known. */
    struct affine most_trips; /* The same if every test on the way holds. */
    int steps;                /* Expressions seen in this pass. */
    struct table any_call;    /* Functions that this pass has run for all calls at once. */
};

/* ---- memory.c: variables, loads and stores */

/* The address of a variable. */
struct value variable_place(const struct stretch *stretch, const struct symbol *variable);
struct value variable_value(const struct stretch *stretch, const struct symbol *variable);
/* Gives a parameter or a local its first value. */
void initialise_variable(struct stretch *stretch, const struct symbol *variable,
                         struct value value);
void assign_variable(struct stretch *stretch, const struct symbol *variable, struct value value);
/* Whether a variable has one value all its life. */
bool is_set_once(const struct stretch *stretch, const struct symbol *variable);

/* An opaque value of this type that C text gives. A struct is known by its address. */
struct value value_of_text(const struct stretch *stretch, const struct type *type,
                           const char *text);
struct value loaded_value(const struct stretch *stretch, const struct value *place,
                          const struct type *type);

/* An unknown `size` means anywhere in the object. */
void note_use(struct stretch *stretch, enum use use, const struct value *place, struct affine size,
              const struct expr *cause);
void note_store(struct stretch *stretch, const struct value *place, unsigned holds);
unsigned type_holds(const struct type *type);

/* ---- expressions.c */

/* Notes what the expression touches. The value of a struct is the address of one that equals it. */
struct value evaluate(struct stretch *stretch, const struct expr *expr);
/* The same for an operand that C may skip. */
struct value evaluate_perhaps(struct stretch *stretch, const struct expr *expr);
void evaluate_children(struct stretch *stretch, const struct expr *expr);
void execute_children(struct stretch *stretch, const struct stmt *stmt);

/* ---- lvalues.c */

struct value evaluate_place(struct stretch *stretch, const struct expr *lvalue); /* Its address. */
struct value evaluate_load(struct stretch *stretch, const struct expr *lvalue);
struct value evaluate_assignment(struct stretch *stretch, const struct expr *expr);
/* An increment or a compound assignment. */
struct value evaluate_update(struct stretch *stretch, const struct expr *target, bool goes_forward);
/* Those variable lengths of the type that are written from this token on, not in a typedef. */
void evaluate_written_lengths(struct stretch *stretch, const struct type *type, int first_token);

struct value advance_pointer(struct stretch *stretch, struct value pointer, struct affine count,
                             const struct type *element);

/* ---- arithmetic.c */

struct value evaluate_cast(struct stretch *stretch, const struct expr *expr);
struct value evaluate_unary(struct stretch *stretch, const struct expr *expr);
struct value evaluate_binary(struct stretch *stretch, const struct expr *expr);

/* ---- calls.c */

/* In the running frame, whose parameters have their values. */
void execute_function(struct stretch *stretch, const struct host_function *function);
struct value evaluate_call(struct stretch *stretch, const struct expr *call);
/* The call without its operands. Only one that is sure to run may be said to overwrite memory. */
struct value evaluate_callee(struct stretch *stretch, const struct expr *call,
                             const struct value *arguments, bool is_sure_to_run);

/* ---- statements.c and counters.c */

void execute(struct stretch *stretch, const struct stmt *stmt);
void execute_for(struct stretch *stretch, const struct stmt *stmt);

#endif
