#include "codegen/host/guards/hoisted.h"

#include "parser/walk.h"
#include "support/text.h"

#include <assert.h>

static const char *const guard_names[] = {
    [USE_READ] = "mc_read", [USE_WRITE] = "mc_write", [USE_OVERWRITE] = "mc_overwrite"};

static const char *object_guard(struct arena *arena, const struct touch *touch)
{
    const struct symbol *variable = touch->base.variable;
    /* An address alone might also be the end of the variable before. */
    if (variable && type_is_complete(variable->type) && variable->type->kind == TYPE_ARRAY)
        return arena_format(arena, "%s(%s, sizeof %s)", guard_names[touch->use], variable->name,
                            variable->name);
    if (touch->may_stray)
        return arena_format(arena, "%s_array(%s, %s)", guard_names[touch->use], touch->base.text,
                            touch->may_go_back ? "MC_EITHER_WAY" : "MC_FORWARDS");
    return arena_format(arena, touch->may_go_back ? "%s_object(%s)" : "%s_object(MC_INSIDE(%s))",
                        guard_names[touch->use], touch->base.text);
}

/* Folds into the size each dimension that leaves no gaps, innermost first. */
static void fold_dense_terms(struct arena *arena, struct touch *touch)
{
    struct affine *offset = &touch->offset;
    for (int i = 0; i < offset->term_count; i++) {
        struct term term = offset->terms[i];
        if (!amount_equal(term.stride, touch->size))
            continue;
        touch->size = amount_multiply(arena, touch->size, *term.count);
        offset->terms[i] = offset->terms[--offset->term_count];
        i = -1;
    }
}

static const char *box_guard(struct arena *arena, struct touch touch)
{
    assert(touch.use >= USE_READ && touch.use <= USE_OVERWRITE);
    fold_dense_terms(arena, &touch);
    const struct affine *offset = &touch.offset;
    struct text call = {.arena = arena};
    text_print(&call, "%s%s(", guard_names[touch.use], offset->term_count > 0 ? "_box" : "");
    if (amount_equal(offset->start, amount_of(0)))
        text_print(&call, "%s", touch.base.text);
    else
        text_print(&call, "MC_AT(%s, %s)", touch.base.text, amount_text(arena, offset->start));
    text_print(&call, ", %s", amount_text(arena, touch.size));
    for (int i = 0; i < offset->term_count; i++)
        text_print(&call, ", %s, %s", amount_text(arena, offset->terms[i].stride),
                   amount_text(arena, *offset->terms[i].count));
    text_print(&call, ")");
    return text_string(&call);
}

static const char *rows_guard(struct arena *arena, struct touch touch)
{
    fold_dense_terms(arena, &touch);
    const char *part = affine_is_fixed(&touch.offset)
                           ? arena_format(arena, "%s, %s", amount_text(arena, touch.offset.start),
                                          amount_text(arena, touch.size))
                           : "0, MC_WHOLE_ROW";
    return arena_format(arena, "%s_rows(%s, %s, %s)",
                        guard_names[touch.use == USE_READ ? USE_READ : USE_WRITE], touch.base.text,
                        part, touch.base.rows);
}

static void add_guards(struct arena *arena, string_list *calls, const struct effects *effects,
                       enum use use)
{
    VEC_EACH (touch, effects->touches) {
        if (touch->use != use)
            continue;
        const char *call = touch->base.rows         ? rows_guard(arena, *touch)
                           : touch->offset.is_known ? box_guard(arena, *touch)
                                                    : object_guard(arena, touch);
        if (touch->condition)
            call = arena_format(arena, "MC_IF(%s, %s)", touch->condition, call);
        VEC_PUSH(arena, *calls, call);
    }
}

string_list guard_calls(struct arena *arena, const struct effects *effects, bool device_is_empty)
{
    string_list calls = {0};
    if (effects->reach & REACH_LAUNCH)
        VEC_PUSH(arena, calls, "mc_hand_over()");
    else if (effects->reach & REACH_UNKNOWN)
        VEC_PUSH(arena, calls, "mc_unknown_code()");
    else if (effects->everything != USE_NONE && !device_is_empty)
        VEC_PUSH(arena, calls,
                 effects->everything == USE_READ ? "mc_read_all()" : "mc_write_all()");
    if (device_is_empty)
        return calls;
    if (effects->everything == USE_NONE)
        add_guards(arena, &calls, effects, USE_READ);
    if (effects->everything != USE_WRITE) {
        add_guards(arena, &calls, effects, USE_WRITE);
        /* Last, since memmove may read what it overwrites. */
        add_guards(arena, &calls, effects, USE_OVERWRITE);
    }
    if (effects->touches.count > 0 && effects->everything != USE_WRITE)
        VEC_EACH (bound, effects->doubtful_bounds)
            VEC_PUSH(arena, calls, arena_format(arena, "mc_write_all_if_huge(%s)", *bound));
    if ((effects->reach & REACH_FLAG) && effects->everything != USE_WRITE)
        VEC_PUSH(arena, calls, "mc_before_flag()");
    if (effects->reach & REACH_CLOCK)
        VEC_PUSH(arena, calls, "mc_wait()");
    return calls;
}

const char *cost_test(struct arena *arena, enum use use, const char *pointer, const char *trips)
{
    return arena_format(arena, "MC_AFFORDS(%s, %s, %s)",
                        use == USE_READ ? "MC_HOST_READS" : "MC_HOST_WRITES", pointer, trips);
}

void guard_kept_arguments(const struct unit *unit, string_list *calls, const struct expr *call,
                          const char *const *names)
{
    for (int i = 0; i < call->call.arguments.count; i++) {
        const struct expr *argument = call->call.arguments.items[i];
        bool is_data =
            argument->type->kind == TYPE_POINTER && argument->type->base->kind != TYPE_FUNCTION;
        if (is_data && (names[i] || !expr_has_side_effects(argument)))
            VEC_PUSH(unit->arena, *calls,
                     arena_format(unit->arena, "mc_write_kept((%s))",
                                  names[i] ? names[i] : expr_text(unit, argument)));
    }
}

const char *join_calls(struct arena *arena, string_list calls, const char *separator)
{
    struct text text = {.arena = arena};
    VEC_EACH (call, calls)
        text_print(&text, "%s%s", *call, separator);
    return text_string(&text);
}
