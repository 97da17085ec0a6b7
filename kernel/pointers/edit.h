/* Changing a nest in place, leaves first, with reads told from the places that are only named;
 * and small questions about types and places. */
#ifndef KERNEL_POINTERS_EDIT_H
#define KERNEL_POINTERS_EDIT_H

#include "ir/ir.h"
#include "support/table.h"

/* Each hook is optional, and sees what it is given with the parts already edited. */
struct editor {
    struct arena *arena;
    /* Each place, whether it is read, assigned, part of a larger one, or has its address taken. */
    const struct ir_expr *(*place)(void *context, const struct ir_expr *place);
    /* Each expression whose value is used. */
    const struct ir_expr *(*value)(void *context, const struct ir_expr *expr);
    /* Each statement, before its body. Returns true if it has appended what replaces it. */
    bool (*stmt)(void *context, struct ir_stmt *stmt, ir_block *out);
    void *context;
};

const struct ir_expr *edit_value(const struct editor *editor, const struct ir_expr *expr);
void edit_block(const struct editor *editor, ir_block *block);

/* The place that a declaration with a value, an assignment or an atomic update sets, or null. */
const struct ir_expr *place_set_by(struct arena *arena, const struct ir_stmt *stmt);

/* The locals that a block declares and then sets just once, as a whole, never taking their
 * address; and the indices of its loops. */
struct table find_locals_set_once(struct arena *arena, const ir_block *block);

/* An array type with another innermost element. Any other type gives `element`. */
const struct ir_type *with_element(struct arena *arena, const struct ir_type *type,
                                   const struct ir_type *element);

bool is_pointer_local(const struct ir_var *var);
/* The pointer local that a place is, or is an element of; or null. */
struct ir_var *pointer_local_of(const struct ir_expr *place);
/* Whether it is a place that holds a host address. */
bool is_stored_pointer(const struct ir_expr *expr);
/* The same subscripts, applied to another variable. */
const struct ir_expr *same_element_of(struct arena *arena, const struct ir_expr *place,
                                      struct ir_var *var);
/* The last member on the way to a place from its variable or pointer, or null. */
const struct ir_expr *last_member(const struct ir_expr *place);

#endif
