/* A GPU has the reciprocal root in one instruction, and a correctly rounded root and quotient in
 * dozens. The language allows the difference in rounding, for floats. */
#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/form/transforms/transforms.h"

#include <string.h>

static bool divides_by_root(const struct ir_expr *expr, void *context)
{
    (void)context;
    return expr->kind == IR_BINARY && expr->op == IR_DIV && expr->operands[1]->kind == IR_CALL &&
           !strcmp(expr->operands[1]->text, "sqrtf");
}

static const struct ir_expr *multiply_instead(struct ir_rewrite *rewrite,
                                              const struct ir_expr *expr)
{
    if (!divides_by_root(expr, NULL))
        return NULL;
    const struct ir_expr *dividend = ir_rewrite_expr(rewrite, expr->operands[0]);
    const struct ir_expr *square = ir_rewrite_expr(rewrite, expr->operands[1]->operands[0]);
    const struct ir_expr *reciprocal = ir_call(rewrite->arena, expr->type, "rsqrtf", 1, &square);
    if (dividend->kind == IR_REAL && dividend->real == 1)
        return reciprocal;
    return ir_binary(rewrite->arena, IR_MUL, dividend, reciprocal);
}

void use_reciprocal_roots(struct form *form)
{
    if (!ir_any_expr_in(form->grid.body, divides_by_root, NULL))
        return;
    form_rewrite(form, (struct ir_rewrite){.expr = multiply_instead});
    form_note(form, "roots", "x / sqrtf(y) is computed as x * rsqrtf(y)");
}
