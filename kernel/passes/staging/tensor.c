#include "kernel/passes/staging/tensor.h"

#include "ir/intrinsic.h"
#include "kernel/passes/copy.h"
#include "kernel/plan/staging/tensor.h"

static const struct ir_expr *for_copy(struct builder *builder, const struct ir_expr *expr,
                                      const struct ir_expr *x, const struct ir_expr *y)
{
    return in_copy(new_copy(builder, (const struct ir_expr *[AXES]){x, y}), expr);
}

void build_products(struct builder *builder, ir_block *out)
{
    struct arena *arena = builder->arena;
    const struct stage *stage = builder->stage;
    struct product product;
    is_product(builder->form, stage, stage->product, &product);

    const struct ir_expr *depth = apply_int(builder, builder->thread, IR_MOD, TENSOR_DEPTH);
    const struct ir_expr *column = apply_int(
        builder, apply_int(builder, builder->thread, IR_DIV, TENSOR_DEPTH), IR_MOD, TENSOR_GAP);
    const struct ir_expr *layer, *rows, *columns;
    out = repeat(builder, out, "layer", stage->chunk / TENSOR_DEPTH, &layer);
    builder->step =
        ir_define(arena, out, arena_format(arena, "%s_step", stage->loop->var->name),
                  apply(builder, apply_int(builder, layer, IR_MUL, TENSOR_DEPTH), IR_ADD, depth));
    out = repeat(builder, out, "rows", builder->plan.axes[Y].copies / 2, &rows);
    out = repeat(builder, out, "columns", builder->plan.axes[X].copies / 2, &columns);

    const struct ir_expr *y = apply_int(builder, rows, IR_MUL, 2),
                         *next_y = apply_int(builder, y, IR_ADD, 1);
    const struct ir_expr *x = apply_int(builder, columns, IR_MUL, 2),
                         *next_x = apply_int(builder, x, IR_ADD, 1);
    struct copy *supplied = new_copy(builder, NULL);
    supplied->offset[X] = apply(
        builder, apply(builder, apply_int(builder, columns, IR_MUL, TENSOR_GAP), IR_ADD, column),
        IR_SUB, apply_int(builder, depth, IR_MUL, 2));
    const struct ir_expr *const arguments[] = {
        for_copy(builder, product.sum, x, y),      for_copy(builder, product.sum, next_x, y),
        for_copy(builder, product.sum, x, next_y), for_copy(builder, product.sum, next_x, next_y),
        for_copy(builder, product.left, x, y),     for_copy(builder, product.left, x, next_y),
        in_copy(supplied, product.right)};
    add_effect(builder, out, IR_MMA_F64, COUNT_OF(arguments), arguments);
}
