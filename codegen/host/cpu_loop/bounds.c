#include "codegen/host/cpu_loop/bounds.h"

#include "codegen/host/cpu_loop.h"

#include <inttypes.h>

const char *level_local(struct arena *arena, const char *name, int depth)
{
    return depth == 0 ? name : arena_format(arena, "%s%d", name, depth);
}

const char *plain_type_text(struct arena *arena, const struct type *type, const char *name)
{
    bool is_basic = type_is_integer(type) || type_is_floating(type);
    return type_spelling(arena, is_basic ? type_basic(type->kind) : type_unqualified(arena, type),
                         name);
}

const char *step_text(struct arena *arena, const struct nest *nest, int depth)
{
    int64_t step;
    if (constant_step(&nest->levels.items[depth], &step))
        return arena_format(arena, "%" PRId64, step);
    return level_local(arena, NEST_STEP, depth);
}

const char *index_text(struct arena *arena, const struct nest *nest, int depth, const char *trips)
{
    const struct counted_loop *level = &nest->levels.items[depth];
    const char *first = level_local(arena, NEST_FIRST, depth);
    int64_t step;
    if (!constant_step(level, &step) || step != 1)
        trips = arena_format(arena, "%s * %s", step_text(arena, nest, depth), trips);
    if (level->index->type->kind == TYPE_POINTER)
        return arena_format(arena, "%s + %s", first, trips);
    return arena_format(arena, "(%s)(%s + %s)", plain_type_text(arena, level->index->type, ""),
                        first, trips);
}

/* The locals of one level, and what its test compares with the limit at first. */
struct header {
    struct arena *arena;
    const struct counted_loop *level;
    const char *first, *step, *limit, *tested;
};

static const char *distance_text(const struct header *header, bool upwards)
{
    const char *high = upwards ? header->limit : header->tested;
    const char *low = upwards ? header->tested : header->limit;
    const struct type *type = header->level->limit->type;
    if (type->kind == TYPE_POINTER)
        return arena_format(header->arena, "((unsigned long)%s - (unsigned long)%s) / sizeof *%s",
                            high, low, header->first);
    const char *wide = type_is_floating(type) ? "long double" : "unsigned long";
    return arena_format(header->arena, "(%s)%s - (%s)%s", wide, high, wide, low);
}

/* How far the index may go from its first value, given that the first test passes. */
static const char *reach_text(const struct header *header)
{
    struct arena *arena = header->arena;
    const struct counted_loop *level = header->level;
    bool upwards = level->compare == OP_LT || level->compare == OP_LE;
    bool is_strict = level->compare != OP_LE && level->compare != OP_GE;
    int64_t step;
    if (upwards && constant_step(level, &step) && step < 0)
        return header->first;
    const char *distance = distance_text(header, upwards);
    if (level->compare == OP_NE)
        distance = arena_format(arena, "(%s > 0 ? %s : %s)", header->step,
                                distance_text(header, true), distance);
    if (type_is_floating(level->limit->type))
        return arena_format(arena, "mc_real_reach(%s, %d)", distance, is_strict);
    int64_t size = type_size(level->index->type);
    if (level->compare == OP_NE && size < 8) /* The index may wrap on its way. */
        distance = arena_format(arena, "(%s & %#lx)", distance, (1UL << 8 * size) - 1);
    return is_strict ? arena_format(arena, "%s - 1", distance) : distance;
}

static void print_step(struct text *out, const struct unit *unit, const struct nest *nest,
                       int depth)
{
    const struct counted_loop *level = &nest->levels.items[depth];
    const char *name = level_local(out->arena, NEST_STEP, depth);
    int64_t step;
    if (constant_step(level, &step))
        text_line(out, "const long %s = %s;", name, step_text(out->arena, nest, depth));
    else
        text_line(out, "const long %s = %s(%s)(%s);", name, level->subtracts ? "-" : "",
                  type_size(level->index->type) == 4 ? "int" : "long",
                  expr_text(unit, level->step));
}

static void print_first(struct text *out, const struct unit *unit, const struct counted_loop *level,
                        const char *name)
{
    const struct symbol *index = level->index;
    const char *value = expr_text(unit, level->first);
    if (level->runs_init && level->stmt->loop.init)
        text_line(out, "%s",
                  tokens_text(out->arena, &unit->tokens, level->stmt->loop.init->tokens));
    if (index->type->kind == TYPE_POINTER && !level->declares_index)
        text_line(out, "__typeof__(%s) %s = %s;", index->name, name, value);
    else
        text_line(out, "%s = %s;", plain_type_text(out->arena, index->type, name), value);
}

void print_bounds(struct text *out, const struct unit *unit, const struct nest *nest, int depth)
{
    struct arena *arena = out->arena;
    const struct counted_loop *level = &nest->levels.items[depth];
    const char *first = level_local(arena, NEST_FIRST, depth);
    struct header header = {arena,
                            level,
                            first,
                            level_local(arena, NEST_STEP, depth),
                            level_local(arena, "mc_limit", depth),
                            first};
    print_first(out, unit, level, first);
    const struct type *compared = level->limit->type;
    if (compared->kind == TYPE_POINTER)
        text_line(out, "const volatile void *%s = %s;", header.limit,
                  expr_text(unit, level->limit));
    else
        text_line(out, "const %s = %s;", plain_type_text(arena, compared, header.limit),
                  level->ends_at_zero ? "0" : expr_text(unit, level->limit));
    print_step(out, unit, nest, depth);

    if (level->steps_first)
        text_line(out, "%s += %s;", first, step_text(arena, nest, depth));
    if (level->bias)
        header.tested =
            arena_format(arena, "(%s %c (%s))", first, level->subtracts_bias ? '-' : '+',
                         expr_text(unit, level->bias));
    if (compared->kind == TYPE_POINTER)
        header.tested = arena_format(arena, "(const volatile void *)%s", header.tested);
    else if (!type_same_unqualified(compared, level->index->type))
        header.tested =
            arena_format(arena, "(%s)%s", plain_type_text(arena, compared, ""), header.tested);
    text_line(out, "const long %s =", level_local(arena, NEST_COUNT, depth));
    text_line(out, "    %s %s %s ? mc_trips(%s, %s) : 0;", header.tested,
              op_spelling(level->compare), header.limit, reach_text(&header), header.step);
    if (level->steps_in_test && !level->steps_first)
        text_line(out, "%s += %s;", first, step_text(arena, nest, depth));
}

void print_loop_start(struct text *out, const struct unit *unit, const struct nest *nest)
{
    print_bounds(out, unit, nest, 0);
}

static bool is_live_index(const struct nest *nest, int depth)
{
    const struct nest_variable *index = nest_variable(nest, nest->levels.items[depth].index);
    return index && index->is_live;
}

static void print_final_index(struct text *out, const struct nest *nest, int depth)
{
    text_line(out, "%s = %s;", nest->levels.items[depth].index->name,
              index_text(out->arena, nest, depth, level_local(out->arena, NEST_COUNT, depth)));
}

/* An inner index is left by the last time that its loop was reached. So this runs the loops around
 * it backwards, without their body, until each live index has been reached once. */
static void print_search(struct text *out, const struct unit *unit, const struct nest *nest,
                         int depth, int deepest)
{
    struct arena *arena = out->arena;
    const char *trip = level_local(arena, "mc_trip", depth);
    const char *index = nest->levels.items[depth].index->name;
    text_line(out, "for (long %s = %s; %s-- > 0 && mc_reached < %d;) {", trip,
              level_local(arena, NEST_COUNT, depth), trip, deepest);
    out->indent++;
    text_line(out, "__typeof__(%s) %s __attribute__((__unused__)) = %s;",
              level_local(arena, NEST_FIRST, depth), index, index_text(arena, nest, depth, trip));
    print_bounds(out, unit, nest, depth + 1);
    if (is_live_index(nest, depth + 1)) {
        text_line(out, "if (mc_reached < %d) {", depth + 1);
        out->indent++;
        text_line(out, "mc_reached = %d;", depth + 1);
        print_final_index(out, nest, depth + 1);
        out->indent--;
        text_line(out, "}");
    }
    if (depth + 1 < deepest)
        print_search(out, unit, nest, depth + 1, deepest);
    out->indent--;
    text_line(out, "}");
}

void print_final_indices(struct text *out, const struct unit *unit, const struct nest *nest)
{
    int deepest = nest->levels.count - 1;
    while (deepest > 0 && !is_live_index(nest, deepest))
        deepest--;
    if (deepest > 0) {
        text_line(out, "int mc_reached = 0;");
        print_search(out, unit, nest, 0, deepest);
    }
    if (is_live_index(nest, 0))
        print_final_index(out, nest, 0);
}
