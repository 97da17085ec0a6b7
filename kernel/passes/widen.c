#include "kernel/passes/widen.h"

#include "kernel/passes/copy.h"
#include "support/integer.h"

struct batching {
    struct builder *builder;
    batch_list batches;
    const struct ir_expr **arrays; /* For each batched array, its elements in registers. */
    int axis, length;
    const struct ir_expr *which[AXES]; /* Of the batch's first copy. */
};

static struct copy *member_of(const struct batching *batching, const struct ir_expr *member)
{
    const struct ir_expr *which[AXES] = {batching->which[X], batching->which[Y],
                                         batching->which[Z]};
    const int axis = batching->axis;
    struct copy *copy = new_copy(batching->builder, which);
    if (batching->builder->plan.axes[axis].run == 1)
        copy->offset[axis] =
            apply(batching->builder, member, IR_MUL, batching->builder->axes[axis].gap);
    else
        copy->offset[axis] = apply(batching->builder, copy->offset[axis], IR_ADD, member);
    copy->number[axis] = apply(batching->builder, copy->number[axis], IR_ADD, member);
    return copy;
}

static ir_block *repeat_members(const struct batching *batching, ir_block *out, int count,
                                const struct ir_expr **member)
{
    const struct ir_var *index = form_axis_index(batching->builder->form, batching->axis);
    return repeat(batching->builder, out,
                  arena_format(batching->builder->arena, "%s_copy", index->name), count, member);
}

const struct ir_expr *as_wide(struct arena *arena, const struct ir_expr *place, int count)
{
    const struct ir_type *type = place->type;
    const int words = (int)(type->size * count / 4);
    if (type->size >= 4)
        type = ir_vector_of(arena, type, count);
    else
        type = words > 1 ? ir_vector_of(arena, &ir_u32, words) : &ir_u32;
    return ir_index(arena, ir_cast(arena, ir_pointer_to(arena, type), ir_address(arena, place)),
                    ir_int(arena, &ir_i32, 0));
}

/* Moves the elements of batched array number `at` into registers, or with `stores` out of them. */
static void transfer(const struct batching *batching, ir_block *out, int at, bool stores)
{
    struct builder *builder = batching->builder;
    struct arena *arena = builder->arena;
    const struct batched_array *batch = &batching->batches.items[at];
    const int most = (int)min_of(batching->length, WIDEST_ACCESS / batch->access->size);
    const int width = builder->plan.widens && batch->aligned ? most : 1;
    const struct ir_expr *member;
    out = repeat_members(batching, out, batching->length / width, &member);
    member = apply_int(builder, member, IR_MUL, width);
    const struct ir_expr *in_memory = in_copy(
        member_of(batching, member), see_through(builder->form->accesses, batch->access->place));
    const struct ir_expr *held = ir_index(arena, batching->arrays[at], member);
    if (width > 1) {
        plan_assume(&builder->plan, batch->aligned);
        in_memory = as_wide(arena, in_memory, width);
        held = as_wide(arena, held, width);
    }
    ir_assign(arena, out, stores ? in_memory : held, stores ? held : in_memory);
}

static void build_whole_batch(struct batching *batching, ir_block *out, const ir_block *statements)
{
    struct arena *arena = batching->builder->arena;
    const int count = batching->batches.count;
    batching->arrays = NEW_ARRAY(arena, const struct ir_expr *, count);
    for (int at = 0; at < count; at++) {
        const struct access *access = batching->batches.items[at].access;
        batching->arrays[at] =
            ir_declare(arena, out, arena_format(arena, "%s_run", access->array->var->name),
                       ir_array_of(arena, access->place->type, batching->length));
        if (batching->batches.items[at].loads)
            transfer(batching, out, at, false);
    }
    const struct ir_expr *member;
    ir_block *each = repeat_members(batching, out, batching->length, &member);
    struct copy *copy = member_of(batching, member);
    copy->batches = &batching->batches;
    copy->held = NEW_ARRAY(arena, const struct ir_expr *, count);
    for (int at = 0; at < count; at++)
        copy->held[at] = ir_index(arena, batching->arrays[at], member);
    build_copy(copy, each, statements);
    for (int at = 0; at < count; at++)
        if (batching->batches.items[at].stores)
            transfer(batching, out, at, true);
}

static batch_list unstaged_batches(const struct builder *builder, const ir_block *statements,
                                   int axis)
{
    const batch_list all =
        find_batches(builder->form, statements, axis, builder->plan.axes[axis].run);
    batch_list batches = {0};
    const struct tile *tile;
    VEC_EACH (batch, all)
        if (!builder->stage || !staged_member(builder->stage, batch->access->place, &tile))
            VEC_PUSH(builder->arena, batches, *batch);
    return batches;
}

bool build_batched(struct builder *builder, ir_block *out, const ir_block *statements,
                   struct mask mask)
{
    const int axis = builder->plan.batch_axis;
    if (axis < 0 || !ir_is_int(mask.condition, true) || ir_exits(statements))
        return false;
    const struct axis_plan *along = &builder->plan.axes[axis];
    struct batching batching = {.builder = builder,
                                .batches = unstaged_batches(builder, statements, axis),
                                .axis = axis,
                                .length = along->run > 1 ? along->run : along->copies};
    if (!batching.batches.count && builder->plan.stages.count)
        return false;
    const struct ir_expr *run, *member;
    out = repeat_copies(builder, out, axis, batching.which);
    out = repeat(builder, out, "run", along->copies / batching.length, &run);
    batching.which[axis] = apply_int(builder, run, IR_MUL, batching.length);

    const struct ir_expr *is_whole =
        copy_runs(member_of(&batching, number(builder, batching.length - 1)), mask);
    if (builder->form->past_lead && axis == X)
        is_whole =
            apply(builder, is_whole, IR_AND,
                  in_copy(member_of(&batching, number(builder, 0)), builder->form->past_lead));
    struct ir_stmt *whole = ir_if(builder->arena, out, is_whole);
    build_whole_batch(&batching, &whole->body, statements);

    ir_block *each = repeat_members(&batching, &whole->otherwise, batching.length, &member);
    if (!builder->plan.stages.count) /* It indexes no registers, and few threads come here. */
        VEC_LAST(whole->otherwise)->unroll = 1;
    struct copy *copy = member_of(&batching, member);
    build_copy(copy, only_if(builder, each, copy_runs(copy, mask)), statements);
    return true;
}
