/* Changing a nest in place, leaves first. Unlike ir/rewrite.h, this tells a place that is read from
 * one that is only named, as the operand of `&` is. */
#ifndef KERNEL_POINTERS_EDIT_H
#define KERNEL_POINTERS_EDIT_H

#include "ir/ir.h"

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

#endif
