/* A serial recurrence may amplify the last bit of what a loop inside it computes, as an elimination
 * does on a singular matrix. Such a loop rounds each product before adding it, as the host does. */
#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/form/transforms/transforms.h"

static const struct ir_expr *round_product(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    if (expr->kind != IR_BINARY || expr->op != IR_MUL || expr->type->kind != IR_FLOAT)
        return NULL;
    const struct ir_expr *const factors[] = {ir_rewrite_expr(rewrite, expr->operands[0]),
                                             ir_rewrite_expr(rewrite, expr->operands[1])};
    return ir_call(rewrite->arena, expr->type, expr->type->size == 8 ? "product" : "productf", 2,
                   factors);
}

/* Later passes must still see that a statement multiplies a reduction or an atomic's target. */
static bool keep_update(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    const struct form *form = rewrite->context;
    bool is_update = stmt->kind == IR_ATOMIC;
    VEC_EACH (reduction, form->loop->reductions)
        is_update |= reduction->op == IR_MUL && stmt->kind == IR_ASSIGN;
    if (is_update)
        ir_add(rewrite->arena, out, *stmt);
    return is_update;
}

void round_products(struct form *form)
{
    form_rewrite(form,
                 (struct ir_rewrite){.expr = round_product, .stmt = keep_update, .context = form});
}
