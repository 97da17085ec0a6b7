/* The steps of resolve_pointers, and what they share.
 *
 * One rule underlies them all. A pointer local, which is a local whose type is a pointer or an
 * array of pointers, holds device addresses. Every other place holds host addresses. */
#ifndef KERNEL_POINTERS_STEPS_H
#define KERNEL_POINTERS_STEPS_H

#include "ir/loop.h"
#include "support/table.h"

/* Where a pointer may point. */
struct pointee {
    ir_var_list targets;
    bool is_unknown; /* Or to memory that is none of the loop's arrays. */
    /* Its distance in bytes from its target's start is offset plus a multiple of modulus. */
    int64_t offset, modulus;
};

/* The pointers that one field of a parent array's elements holds, or the elements themselves. */
struct row_table {
    const struct ir_field *field;
    struct pointee slots, members; /* Where those that are read lie, and where their fields do. */
    struct ir_array *rows;
};

struct resolver {
    struct arena *arena;
    struct ir_loop *loop;
    struct table pointees;  /* From a pointer local to its struct pointee. */
    struct table removable; /* The locals that these steps made, or may have made needless. */
    VEC(struct row_table *) row_tables;
};

/* ---- The steps, in order. Each file says what its step does. */

void forward_local_addresses(struct resolver *resolver);
void hoist_fixed_loads(struct resolver *resolver);
bool split_local_records(struct resolver *resolver); /* Whether it split any. */
void find_targets(struct resolver *resolver);
/* Puts a hoisted row such as a[k] back into its table, if other rows of that are followed. As two
 * arrays they would overlap, and the launch could not tell that from a race. Whether it did. */
bool restore_hoisted_rows(struct resolver *resolver);
void link_row_tables(struct resolver *resolver);
void use_host_addresses(struct resolver *resolver);
void remove_dead_locals(struct resolver *resolver);
void check_pointers(struct resolver *resolver);
void separate_spaces(struct resolver *resolver);
void prune_parameters(struct resolver *resolver);

/* ---- What the steps share */

struct pointee pointee_of(struct resolver *resolver, const struct ir_expr *pointer);
struct pointee pointee_of_place(struct resolver *resolver, const struct ir_expr *place);
/* Widens `into` to cover `from` too. Returns whether that changed it. */
bool pointee_join(struct arena *arena, struct pointee *into, struct pointee from);

/* The table that a pointer in memory is part of, or null if that is not one known array. */
struct row_table *row_table_of(struct resolver *resolver, const struct ir_expr *slot);

/* The value or array that the host computes as `source`, which is made if there is none yet. */
const struct ir_expr *host_parameter(struct resolver *resolver, const struct ir_expr *source);
/* A place or a pointer much as the user would write it. */
const char *spell_expr(const struct resolver *resolver, const struct ir_expr *expr);

/* Gives the loop an obstacle, unless it has one. */
void refuse_pointer(struct resolver *resolver, struct loc loc, const char *format, ...)
    PRINTF_LIKE(3, 4);

#endif
