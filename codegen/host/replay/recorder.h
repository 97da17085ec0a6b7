/* One loop's replay while it is being made. Registers are never reused. */
#ifndef CODEGEN_HOST_REPLAY_RECORDER_H
#define CODEGEN_HOST_REPLAY_RECORDER_H

#include "kernel/kernel.h"
#include "support/table.h"

enum { ZERO_REGISTER };

/* The names are those of rt/mc_replay.h, without their MC_. */
enum sharing {
    SHARING_ALONE,
    SHARING_REDUCED,
    SHARING_GATHERED,
    SHARING_COMMUTES,
    SHARING_ORDERED,
    SHARING_PEEKS
};

struct step {
    const char *operation;
    const struct ir_type *type; /* Or null. */
    int to, a, b, c;
    const struct ir_type *from; /* Or null. It stands for b. */
    const int *label; /* Or null. It stands for c, and counts from the start of the body. */
};

struct constant_register {
    int64_t bits;
    int held_in;
};

struct recorder {
    struct arena *arena;
    const struct compiled_loop *compiled;
    VEC(struct step) setup, body; /* The setup gives registers the values that they keep. */
    string_list sites;            /* Their initialisers. */
    ir_var_list own;              /* Tables, and the locals that no register can hold. */
    int register_count;
    VEC(struct constant_register) constants;
    struct table registers; /* From a variable to the int that holds it, or its address. */
    struct table addressed; /* The locals whose address is taken. */
    struct table labels;    /* From a label's variable, or a case, to its int. */
    struct table totals; /* From the partial of a sum of floats to the variable that gathers it. */
    int *on_break, *on_continue;
    bool hides_subscripts;
};

/* ---- steps.c */

int new_register(struct recorder *recorder);
void add_step(struct recorder *recorder, struct step step);
/* Adds a step whose `to` is a new register, and returns that. */
int add_result(struct recorder *recorder, struct step step);
int constant_register(struct recorder *recorder, int64_t bits);

int *new_step_label(struct recorder *recorder);
void place_step_label(struct recorder *recorder, int *label);
void add_jump(struct recorder *recorder, const int *label);
void add_jump_unless(struct recorder *recorder, int condition, const int *label);

/* These return the site's number. */
int add_access_site(struct recorder *recorder, struct loc loc, enum sharing sharing);
int add_named_site(struct recorder *recorder, const char *name);

const char *replay_type_name(const struct ir_type *type);

/* ---- expr.c. Each returns the register that holds the answer. */

bool is_in_register(const struct recorder *recorder, const struct ir_expr *place);
int register_of(struct recorder *recorder, struct ir_var *var);
int record_expr(struct recorder *recorder, const struct ir_expr *expr);
int record_load(struct recorder *recorder, const struct ir_expr *place, enum sharing sharing);
void record_store(struct recorder *recorder, const struct ir_expr *place,
                  const struct ir_expr *value, enum sharing sharing);

/* ---- sharing.c */

enum sharing sharing_of_place(const struct recorder *recorder, const struct ir_expr *place,
                              bool writes);
enum sharing sharing_of_atomic(const struct recorder *recorder, const struct ir_stmt *atomic);

/* ---- stmt.c */

void record_loop(struct recorder *recorder);
/* The variable that best stands for the index of one of the nest's levels. */
struct ir_var *index_of_level(const struct recorder *recorder, int level);

/* ---- variables.c */

/* The initialisers of the replay's variables, and of the layouts that they refer to. */
void describe_variables(const struct recorder *recorder, string_list *variables,
                        string_list *layouts);

#endif
