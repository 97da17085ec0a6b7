#include "kernel/pointers/edit.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "kernel/pointers/places.h"

static const struct ir_expr *edit_place(const struct editor *editor, const struct ir_expr *place);

static const struct ir_expr *edit_operands(const struct editor *editor, const struct ir_expr *expr)
{
    bool names_place =
        expr->kind == IR_ADDRESS || expr->kind == IR_LINK || is_part_of_operand(expr);
    const struct ir_expr *operands[IR_MAX_OPERANDS];
    bool changed = false;
    for (int i = 0; i < expr->operand_count; i++) {
        const struct ir_expr *operand = expr->operands[i];
        operands[i] = i == 0 && names_place && ir_is_place(operand) ? edit_place(editor, operand)
                                                                    : edit_value(editor, operand);
        changed |= operands[i] != operand;
    }
    return changed ? ir_rebuild(editor->arena, expr, operands) : expr;
}

static const struct ir_expr *edit_place(const struct editor *editor, const struct ir_expr *place)
{
    place = edit_operands(editor, place);
    return editor->place ? editor->place(editor->context, place) : place;
}

const struct ir_expr *edit_value(const struct editor *editor, const struct ir_expr *expr)
{
    if (!expr)
        return NULL;
    expr = ir_is_place(expr) ? edit_place(editor, expr) : edit_operands(editor, expr);
    return editor->value ? editor->value(editor->context, expr) : expr;
}

void edit_block(const struct editor *editor, ir_block *block)
{
    ir_block out = {0};
    VEC_EACH (each, *block) {
        struct ir_stmt *stmt = *each;
        if (stmt->target)
            stmt->target = edit_place(editor, stmt->target);
        stmt->value = edit_value(editor, stmt->value);
        stmt->limit = edit_value(editor, stmt->limit);
        stmt->step = edit_value(editor, stmt->step);
        VEC_EACH (argument, stmt->arguments)
            *argument = edit_value(editor, *argument);
        if (!editor->stmt || !editor->stmt(editor->context, stmt, &out))
            VEC_PUSH(editor->arena, out, stmt);
        edit_block(editor, &stmt->body);
        edit_block(editor, &stmt->otherwise);
    }
    *block = out;
}
