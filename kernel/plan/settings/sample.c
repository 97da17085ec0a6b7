#include "kernel/plan/settings/sample.h"

#include "ir/build.h"
#include "ir/rewrite.h"

struct lookup {
    const struct sample *sample;
    const struct ir_loop *loop;
};

static const struct ir_expr *as_sampled(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    const struct lookup *lookup = rewrite->context;
    const struct sample *sample = lookup->sample;
    const struct ir_loop *loop = lookup->loop;
    if (expr->type->kind != IR_INTEGER && expr->type->kind != IR_BOOL)
        return NULL;
    const struct ir_expr *name = expr->kind == IR_CAST ? expr->operands[0] : expr;
    if (name->kind != IR_VAR)
        return NULL;
    for (int at = 0; name == expr && at < sample->value_count && at < loop->values.count; at++)
        if (loop->values.items[at]->var == name->var)
            return ir_int(rewrite->arena, expr->type, sample->values[at]);
    for (int at = 0; at < sample->pointer_count && at < loop->arrays.count; at++)
        if (loop->arrays.items[at]->var == name->var)
            return ir_int(rewrite->arena, expr->type, sample->pointers[at]);
    return NULL;
}

int64_t sampled(const struct sample *sample, const struct form *form, const struct ir_expr *expr,
                int64_t unknown)
{
    struct ir_rewrite rewrite = {
        .arena = form->arena, .expr = as_sampled, .context = &(struct lookup){sample, form->loop}};
    const struct ir_expr *value = sample ? ir_rewrite_expr(&rewrite, expr) : expr;
    return value->kind == IR_INT ? value->integer : unknown;
}
