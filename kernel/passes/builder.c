#include "kernel/passes/builder.h"

ir_block *only_if(const struct builder *builder, ir_block *out, const struct ir_expr *condition)
{
    return ir_is_int(condition, true) ? out : &ir_if(builder->arena, out, condition)->body;
}

const struct ir_expr *named(const struct builder *builder, ir_block *out, const char *name,
                            const struct ir_expr *value)
{
    return value->operand_count ? ir_define(builder->arena, out, name, value) : value;
}

const struct ir_expr *point_into(const struct builder *builder, ir_block *out, const char *name,
                                 const struct ir_expr *place, struct ir_var *memory)
{
    const struct ir_expr *pointer =
        ir_define(builder->arena, out, name, ir_address(builder->arena, place));
    pointer->var->target_space = memory->storage == IR_SHARED ? SPACE_SHARED : SPACE_GLOBAL;
    VEC_PUSH(builder->arena, pointer->var->targets, memory);
    return pointer;
}

void add_effect(const struct builder *builder, ir_block *out, const char *name, int count,
                const struct ir_expr *const *arguments)
{
    struct ir_stmt *effect =
        ir_add(builder->arena, out, (struct ir_stmt){.kind = IR_EFFECT, .text = name});
    for (int at = 0; at < count; at++)
        VEC_PUSH(builder->arena, effect->arguments, arguments[at]);
}

ir_block *repeat(struct builder *builder, ir_block *out, const char *name, int64_t count,
                 const struct ir_expr **counter)
{
    *counter = number(builder, 0);
    if (count == 1)
        return out;
    struct ir_stmt *loop =
        ir_for(builder->arena, out, name, *counter, number(builder, count), number(builder, 1));
    loop->unroll = IR_UNROLL_FULLY;
    *counter = ir_use(builder->arena, loop->var);
    return &loop->body;
}

const struct ir_expr *new_shared(struct builder *builder, const char *name,
                                 const struct ir_type *type, int64_t length)
{
    struct ir_var *var =
        ir_new_var(builder->arena, IR_SHARED, name, ir_array_of(builder->arena, type, length));
    VEC_PUSH(builder->arena, builder->kernel->shared, var);
    return ir_use(builder->arena, var);
}

const struct ir_expr *new_scratch(struct builder *builder, const char *name,
                                  const struct ir_type *type, const struct ir_expr *length,
                                  bool for_block)
{
    struct kernel_scratch scratch = {
        .var = ir_new_var(builder->arena, IR_BUFFER, name, ir_pointer_to(builder->arena, type))};
    *(for_block ? &scratch.bytes_per_block : &scratch.bytes_per_thread) = apply_int(
        builder, apply_int(builder, as_long(builder, length), IR_MAX, 0), IR_MUL, type->size);
    VEC_PUSH(builder->arena, builder->kernel->scratch, scratch);
    return ir_use(builder->arena, scratch.var);
}
