/* C's objects in the IR: their types, where they lie, and how they are read and written. */
#ifndef KERNEL_LOWER_OBJECTS_OBJECTS_H
#define KERNEL_LOWER_OBJECTS_OBJECTS_H

#include "kernel/lower/context.h"

/* ---- types.c */

const struct ir_type *lower_type(struct lowering *l, const struct type *type);
/* The type that a pointer to `target` steps by: variable dimensions are flattened. */
const struct ir_type *lower_target_type(struct lowering *l, const struct type *target);
/* How many of those make one `type`, as an ir_i64. */
value_ref flat_count(struct lowering *l, const struct type *type);
/* Evaluates the variable lengths of a type that are written within `tokens`. */
void evaluate_lengths(struct lowering *l, const struct type *type, struct token_range tokens);
/* Takes the variable lengths of an outside type from `text`, an lvalue of it on the host. */
void import_lengths(struct lowering *l, const struct type *type, const char *name,
                    const char *text);
struct lvalue member_of(struct lowering *l, struct lvalue record, const struct member *member);

/* ---- place.c */

value_ref place_at(struct lowering *l, value_ref pointer, value_ref index);
value_ref place_after(struct lowering *l, value_ref place, int64_t count);
value_ref first_byte(struct lowering *l, value_ref place);
value_ref first_element(struct lowering *l, value_ref array);
struct lvalue plain_lvalue(const struct type *type, value_ref place);
/* Without an index, the object that the pointer points to. */
struct lvalue object_at(struct lowering *l, const struct type *type, value_ref pointer,
                        value_ref index);
struct lvalue element_of(struct lowering *l, struct lvalue array, value_ref index);
struct lvalue part_of(struct lowering *l, struct lvalue number, bool imaginary);
/* A pointer to the object, or to an array's first element. */
value_ref pointer_to(struct lowering *l, struct lvalue object);
/* Also takes a struct or a complex number that is no lvalue. */
struct lvalue lower_lvalue(struct lowering *l, const struct expr *expr);
value_ref load(struct lowering *l, struct lvalue object);
void store(struct lowering *l, struct lvalue object, value_ref value);

/* ---- copy.c. These take places of any IR type, arrays too. */

void copy_place(struct lowering *l, value_ref target, value_ref source);
void zero_place(struct lowering *l, value_ref place);
/* The same for `count` places in a row. */
void copy_places(struct lowering *l, value_ref target, value_ref source, value_ref count);
void zero_places(struct lowering *l, value_ref first, value_ref count);
value_ref nth_place(struct lowering *l, value_ref first, value_ref index);
/* Opens a loop of `count` passes, unless that is one, and gives its index. The caller restores the
 * block. */
value_ref open_loop_over(struct lowering *l, value_ref count);

/* ---- variables.c and privates.c */

void bind_name(struct lowering *l, const struct symbol *symbol, struct lvalue object);
struct lvalue lower_name(struct lowering *l, const struct symbol *symbol);
/* A local for the symbol, which is bound to it. The caller declares it, if anything does. */
struct ir_var *new_local(struct lowering *l, const struct symbol *symbol);
void declare_local(struct lowering *l, const struct symbol *symbol, struct ir_var *var);
void lower_declaration(struct lowering *l, const struct stmt *stmt);
/* Makes workspaces of the large locals that lowering itself has added, such as a call's result. */
void mark_large_temporaries(struct lowering *l, const ir_block *block);
void declare_privates(struct lowering *l);

/* ---- initializer.c and constants.c */

void initialize(struct lowering *l, struct lvalue object, const struct initializer *initializer);
struct lvalue lower_compound_literal(struct lowering *l, const struct expr *expr);
struct lvalue lower_string(struct lowering *l, const struct expr *expr);
/* Makes a variable a constant table, if its initialiser is all numbers and it fits. One that
 * `is_needed`, since the host cannot pass it, may take more of the room. */
bool make_table(struct lowering *l, const struct symbol *symbol, bool is_needed,
                struct lvalue *table);
/* The number that a variable is known always to hold, or null. */
value_ref known_constant(struct lowering *l, const struct symbol *symbol);
/* Whether kernels should hold that number, rather than take the variable from the host. */
bool is_worth_building_in(value_ref number, const struct symbol *symbol);

/* ---- outside.c and scope.c. Each `text` is C that is valid at the launch site. */

struct lvalue import_variable(struct lowering *l, const struct symbol *symbol);
value_ref import_value(struct lowering *l, const char *name, const struct ir_type *type,
                       const char *text);
/* The memory that the variable is. */
struct ir_array *import_object(struct lowering *l, const struct symbol *symbol);
/* The memory that `text`, a pointer, points into. */
struct ir_array *import_pointer(struct lowering *l, const char *name, const struct type *target,
                                const char *text);
/* Gives the loop's arrays the extents of its map clauses. */
void import_maps(struct lowering *l);

bool is_visible_at_launch(const struct lowering *l, const struct symbol *symbol);
bool has_host_name(const struct lowering *l, const struct symbol *symbol);
/* An lvalue for a variable that has_host_name. */
const char *host_name(struct lowering *l, const struct symbol *symbol);

#endif
