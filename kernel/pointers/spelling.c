/* Places and pointers as the user would write them, for messages and for the names of parameters.
 */
#include "ir/walk.h"
#include "kernel/pointers/steps.h"

#include <inttypes.h>

static const char *spell_member(const struct resolver *resolver, const struct ir_expr *member)
{
    const struct ir_expr *record = member->operands[0];
    const char *joint = ".";
    if (record->kind == IR_INDEX && ir_is_int(record->operands[1], 0) &&
        record->operands[0]->type->kind == IR_POINTER) {
        record = record->operands[0];
        const struct ir_array *array =
            record->kind == IR_VAR ? array_of_var(resolver->loop, record->var) : NULL;
        joint = array && array->host_text && array->host_text[0] == '&' ? "." : "->";
    }
    return arena_format(resolver->arena, "%s%s%s", spell_expr(resolver, record), joint,
                        member->field->name);
}

const char *spell_expr(const struct resolver *resolver, const struct ir_expr *expr)
{
    const struct ir_expr *const *operands = expr->operands;
    const struct ir_array *array;
    switch (expr->kind) {
    case IR_INT:
        return arena_format(resolver->arena, "%" PRId64, expr->integer);
    case IR_VAR:
        array = array_of_var(resolver->loop, expr->var);
        return array && array->spelling ? array->spelling : expr->var->name;
    case IR_MEMBER:
        return spell_member(resolver, expr);
    case IR_INDEX:
        return arena_format(resolver->arena, "%s[%s]", spell_expr(resolver, operands[0]),
                            spell_expr(resolver, operands[1]));
    case IR_SELECT:
        return arena_format(resolver->arena, "%s or %s", spell_expr(resolver, operands[1]),
                            spell_expr(resolver, operands[2]));
    case IR_ADDRESS:
    case IR_CAST:
    case IR_LINK:
        return spell_expr(resolver, operands[0]);
    default:
        return "...";
    }
}
