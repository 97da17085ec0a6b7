#include "kernel/passes/reductions/section.h"

#include "ir/rewrite.h"
#include "kernel/passes/frame.h"
#include "kernel/passes/reductions/join.h"
#include "kernel/plan/reductions.h"

const struct ir_expr *reduced_element(const struct builder *builder,
                                      const struct ir_reduction *reduction,
                                      const struct ir_expr *element)
{
    struct arena *arena = builder->arena;
    const struct ir_expr *whole = whole_array(arena, reduction->array, reduction->type);
    if (reduction->partial)
        return whole;
    return ir_index(arena, ir_address(arena, whole),
                    apply(builder, reduction->first, IR_ADD, element));
}

static const struct section *section_of(const struct builder *builder, const struct ir_expr *place)
{
    VEC_EACH (access, builder->form->accesses->list) {
        for (int at = 0; access->place == place && at < builder->form->loop->reductions.count; at++)
            if (builder->sections[at].reduction &&
                builder->sections[at].reduction->array == access->array)
                return &builder->sections[at];
    }
    return NULL;
}

static const struct ir_expr *element_of_copy(const struct builder *builder,
                                             const struct section *section,
                                             const struct ir_expr *element)
{
    struct arena *arena = builder->arena;
    element = ir_cast(arena, section->pitch->type, element);
    if (section->pitch->kind != IR_INT)
        return ir_index(arena, section->own, apply(builder, element, IR_MUL, section->pitch));
    /* As rows, nvcc keeps the column in the pointer, and saves two instructions on each update. */
    const struct ir_type *row =
        ir_array_of(arena, section->reduction->type, section->pitch->integer);
    return ir_index(
        arena, ir_index(arena, ir_cast(arena, ir_pointer_to(arena, row), section->own), element),
        number(builder, 0));
}

/* The place as the user wrote it, in this copy's terms. */
static const struct ir_expr *in_array(struct copy *copy, const struct ir_expr *place)
{
    const struct ir_expr *operands[IR_MAX_OPERANDS] = {0};
    for (int at = 0; at < place->operand_count; at++)
        operands[at] = in_copy(copy, place->operands[at]);
    return ir_rebuild(copy->builder->arena, place, operands);
}

const struct ir_expr *section_place(struct copy *copy, const struct ir_expr *place)
{
    const struct builder *builder = copy->builder;
    struct arena *arena = builder->arena;
    const struct section *section = builder->sections ? section_of(builder, place) : NULL;
    if (!section)
        return NULL;
    const struct ir_reduction *reduction = section->reduction;
    place = in_array(copy, place);
    if (section->method == SECTION_ATOMIC)
        return place;
    const struct ir_expr *start =
        ir_address(arena, whole_array(arena, reduction->array, reduction->type));
    const struct ir_expr *element =
        place->kind == IR_INDEX && ir_equal(place->operands[0], start)
            ? as_long(builder, place->operands[1])
            : ir_binary(arena, IR_SUB, ir_cast(arena, start->type, ir_address(arena, place)),
                        start);
    return element_of_copy(builder, section, apply(builder, element, IR_SUB, reduction->first));
}

static bool is_per_thread(const struct section *section)
{
    return section->method == SECTION_PER_THREAD || section->method == SECTION_PER_THREAD_SHARED;
}

struct atomic_update {
    const struct ir_expr *target, *old;
};

static bool is_target(const struct ir_expr *expr, void *update)
{
    return ir_equal(expr, ((const struct atomic_update *)update)->target);
}

static const struct ir_expr *use_old_value(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    const struct atomic_update *update = rewrite->context;
    return is_target(expr, rewrite->context) ? update->old : NULL;
}

bool build_section_update(struct copy *copy, const struct ir_stmt *stmt, ir_block *out)
{
    struct arena *arena = copy->builder->arena;
    struct atomic_update update;
    const struct ir_expr *value;
    if (!copy->builder->sections || !is_section_update(arena, stmt, &update.target, &value))
        return false;
    const struct section *section = section_of(copy->builder, update.target);
    if (!section || is_per_thread(section))
        return false;
    if (stmt->kind == IR_IF && !ir_any_expr(stmt->value, is_target, &update))
        return false; /* The test may be what keeps the subscript inside the section. */
    struct ir_var *old = ir_new_var(arena, IR_LOCAL, "old", update.target->type);
    update.old = ir_use(arena, old);
    struct ir_rewrite rewrite = {.arena = arena, .expr = use_old_value, .context = &update};
    ir_add(arena, out,
           (struct ir_stmt){.kind = IR_ATOMIC,
                            .var = old,
                            .target = in_copy(copy, update.target),
                            .value = in_copy(copy, ir_rewrite_expr(&rewrite, value))});
    return true;
}

static void own_copy(struct builder *builder, ir_block *out, struct section *section,
                     const struct ir_expr *column)
{
    struct arena *arena = builder->arena;
    section->own = point_into(builder, out,
                              arena_format(arena, "own_%s", section->reduction->array->var->name),
                              ir_index(arena, section->copies, column), section->copies->var);
}

static void begin_in_shared(struct builder *builder, ir_block *out, struct section *section)
{
    struct arena *arena = builder->arena;
    const struct ir_reduction *reduction = section->reduction;
    const char *name = reduction->array->var->name;
    int64_t capacity = builder->plan.reductions.section_bytes / reduction->type->size;
    const struct ir_expr *length = ir_cast(arena, &ir_i32, reduction->length),
                         *columns = number(builder, 1);
    for (int more = 2; more <= WARP_THREADS; more *= 2)
        columns = ir_select(arena, apply_int(builder, length, IR_LE, capacity / more),
                            number(builder, more), columns);
    if (is_per_thread(section))
        columns = builder->threads;
    if (columns->kind == IR_INT && length->kind == IR_INT && length->integer > 0)
        capacity = columns->integer * length->integer;

    ir_comment(arena, out, "The block has its own copies of %s, %s.", name,
               is_per_thread(section) ? "one for each thread"
                                      : "up to one for each lane, so that lanes seldom meet");
    section->copies =
        new_shared(builder, arena_format(arena, "%s_copies", name), reduction->type, capacity);
    section->pitch = named(builder, out, arena_format(arena, "%s_columns", name), columns);
    own_copy(
        builder, out, section,
        apply(builder, builder->thread, IR_BIT_AND, apply_int(builder, section->pitch, IR_SUB, 1)));
    struct ir_stmt *each = ir_for(arena, out, "element", builder->thread,
                                  apply(builder, length, IR_MUL, section->pitch), builder->threads);
    ir_assign(arena, &each->body, ir_index(arena, section->copies, ir_use(arena, each->var)),
              identity_of(arena, reduction->op, reduction->type));
    add_barrier(builder, out);
}

static void begin_in_scratch(struct builder *builder, ir_block *out, struct section *section)
{
    struct arena *arena = builder->arena;
    const struct ir_reduction *reduction = section->reduction;
    const char *name = reduction->array->var->name;
    const struct ir_expr *blocks, *block = block_number(builder, &blocks);
    ir_comment(arena, out, "Each thread has its own copy of %s.", name);
    section->copies = new_scratch(builder, arena_format(arena, "%s_copies", name), reduction->type,
                                  reduction->length, false);
    section->pitch = named(builder, out, "all_threads",
                           as_long(builder, apply(builder, blocks, IR_MUL, builder->threads)));
    own_copy(
        builder, out, section,
        apply(builder, apply(builder, block, IR_MUL, builder->threads), IR_ADD, builder->thread));
    struct ir_stmt *each = ir_for(arena, out, "element", ir_int(arena, &ir_i64, 0),
                                  reduction->length, ir_int(arena, &ir_i64, 1));
    ir_assign(arena, &each->body, element_of_copy(builder, section, ir_use(arena, each->var)),
              identity_of(arena, reduction->op, reduction->type));
}

void begin_section(struct builder *builder, ir_block *out, struct section *section)
{
    if (section->method == SECTION_PER_THREAD)
        begin_in_scratch(builder, out, section);
    else if (section->method != SECTION_ATOMIC)
        begin_in_shared(builder, out, section);
}

const struct ir_expr *end_section(struct builder *builder, ir_block *out,
                                  const struct section *section)
{
    struct arena *arena = builder->arena;
    const struct ir_reduction *reduction = section->reduction;
    if (section->method == SECTION_PER_THREAD || section->method == SECTION_ATOMIC)
        return section->copies;
    add_barrier(builder, out);
    const struct ir_expr *identity = identity_of(arena, reduction->op, reduction->type);
    struct ir_stmt *elements = ir_for(arena, out, "element", builder->thread,
                                      ir_cast(arena, &ir_i32, reduction->length), builder->threads);
    const struct ir_expr *element = ir_use(arena, elements->var),
                         *total = ir_define(arena, &elements->body, "total", identity);
    struct ir_stmt *columns = ir_for(arena, &elements->body, "turn", number(builder, 0),
                                     section->pitch, number(builder, 1));
    /* Each thread starts in another bank. */
    const struct ir_expr *column =
        apply(builder, apply(builder, element, IR_ADD, ir_use(arena, columns->var)), IR_BIT_AND,
              apply_int(builder, section->pitch, IR_SUB, 1));
    const struct ir_expr *at =
        apply(builder, apply(builder, element, IR_MUL, section->pitch), IR_ADD, column);
    ir_assign(arena, &columns->body, total,
              joined(arena, reduction->op, total, ir_index(arena, section->copies, at)));
    if (is_per_thread(section)) {
        const struct ir_expr *blocks, *block = block_number(builder, &blocks);
        const struct ir_expr *parts =
            new_scratch(builder, arena_format(arena, "%s_parts", reduction->array->var->name),
                        reduction->type, reduction->length, true);
        ir_assign(arena, &elements->body,
                  ir_index(arena, parts,
                           apply(builder, apply(builder, element, IR_MUL, blocks), IR_ADD, block)),
                  total);
        return parts;
    }
    struct ir_var *old = ir_new_var(arena, IR_LOCAL, "old", reduction->type);
    const struct ir_type *promoted = reduction->type->size < 4 ? &ir_i32 : reduction->type;
    ir_add(arena,
           only_if(builder, &elements->body,
                   apply(builder, ir_cast(arena, promoted, total), IR_NE, identity)),
           (struct ir_stmt){.kind = IR_ATOMIC,
                            .var = old,
                            .target = reduced_element(builder, reduction, element),
                            .value = joined(arena, reduction->op, ir_use(arena, old), total)});
    return NULL;
}
