/* The small questions about places, locals and types that the steps of this folder share. */
#ifndef KERNEL_POINTERS_PLACES_H
#define KERNEL_POINTERS_PLACES_H

#include "ir/ir.h"
#include "support/table.h"

/* The place that a declaration with a value, an assignment or an atomic update sets, or null. */
const struct ir_expr *place_set_by(struct arena *arena, const struct ir_stmt *stmt);

/* The locals that a block declares and then sets just once, as a whole, never taking their
 * address; and the indices of its loops. */
struct table find_locals_set_once(struct arena *arena, const ir_block *block);

/* An array type with another innermost element. Any other type gives `element`. */
const struct ir_type *with_element(struct arena *arena, const struct ir_type *type,
                                   const struct ir_type *element);

/* Whether it is a local whose type is a pointer or an array of pointers. */
bool is_pointer_local(const struct ir_var *var);
/* The pointer local that a place is, or is an element of; or null. */
struct ir_var *pointer_local_of(const struct ir_expr *place);
/* Whether it is a place that holds a host address. */
bool is_stored_pointer(const struct ir_expr *expr);
/* The same subscripts, applied to another variable. */
const struct ir_expr *same_element_of(struct arena *arena, const struct ir_expr *place,
                                      struct ir_var *var);
/* Whether a place is a member or an element of its first operand, with no pointer between. */
bool is_part_of_operand(const struct ir_expr *place);
/* The last member on the way to a place from its variable or pointer, or null. */
const struct ir_expr *last_member(const struct ir_expr *place);

#endif
