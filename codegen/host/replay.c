#include "codegen/host/replay.h"

#include "analysis/nest.h"
#include "codegen/host/fields.h"
#include "codegen/host/replay/recorder.h"

#include <string.h>

bool has_replay(const struct compiled_loop *compiled)
{
    return compiled->footprint && !compiled->loop->obstacle && !compiled->nest->serial_reason;
}

static const char *step_text(const struct recorder *recorder, const struct step *step)
{
    struct arena *arena = recorder->arena;
    return arena_format(arena, "{MC_OP_%s, %s, %d, %d, %s, %d}", step->operation,
                        step->type ? replay_type_name(step->type) : "0", step->to, step->a,
                        step->from ? replay_type_name(step->from)
                                   : arena_format(arena, "%d", step->b),
                        step->label ? recorder->setup.count + *step->label : step->c);
}

static string_list describe_steps(const struct recorder *recorder)
{
    string_list steps = {0};
    VEC_EACH (step, recorder->setup)
        VEC_PUSH(recorder->arena, steps, step_text(recorder, step));
    VEC_EACH (step, recorder->body)
        VEC_PUSH(recorder->arena, steps, step_text(recorder, step));
    return steps;
}

static string_list describe_indices(struct recorder *recorder)
{
    struct arena *arena = recorder->arena;
    string_list indices = {0};
    for (struct ir_var *index; (index = index_of_level(recorder, indices.count));)
        VEC_PUSH(arena, indices,
                 arena_format(arena, "{%s, %d, %s}", quoted(arena, index->name),
                              register_of(recorder, index), replay_type_name(index->type)));
    return indices;
}

/* Defines an array, unless it would be empty, and makes it a field of the replay. */
static void print_part(struct text *out, struct fields *replay, const struct ir_loop *loop,
                       const char *type, const char *field, string_list items)
{
    enum { WIDTH = 96 };
    if (items.count == 0)
        return;
    const char *name = arena_format(out->arena, "mc_%s_of_%s", field, loop->name);
    text_print(out, "static const struct mc_replay_%s %s[] = {", type, name);
    size_t column = WIDTH;
    VEC_EACH (item, items) {
        const size_t length = strlen(*item) + strlen(" ,");
        column += length;
        if (column > WIDTH) {
            text_print(out, "\n   ");
            column = length;
        }
        text_print(out, " %s,", *item);
    }
    text_line(out, "\n};");
    add_field(replay, field, name);
}

void print_replay(struct text *out, const struct compiled_loop *compiled)
{
    struct arena *arena = out->arena;
    const struct ir_loop *loop = compiled->loop;
    struct recorder recorder = {arena, compiled, .register_count = ZERO_REGISTER + 1};
    record_loop(&recorder);
    const string_list indices = describe_indices(&recorder);
    string_list variables = {0}, layouts = {0};
    describe_variables(&recorder, &variables, &layouts);

    struct fields fields = {.arena = arena};
    text_line(out, "/* The loop of line %d, for MC_CHECK. */", loop->loc.line);
    print_part(out, &fields, loop, "step", "steps", describe_steps(&recorder));
    print_part(out, &fields, loop, "site", "sites", recorder.sites);
    print_part(out, &fields, loop, "layout", "layouts", layouts);
    print_part(out, &fields, loop, "variable", "variables", variables);
    print_part(out, &fields, loop, "index", "indices", indices);
    add_number(&fields, "register_count", recorder.register_count);
    add_number(&fields, "site_count", recorder.sites.count);
    add_number(&fields, "array_count", loop->arrays.count);
    add_number(&fields, "own_count", recorder.own.count);
    add_number(&fields, "index_count", indices.count);
    const char *flags = with_flag(arena, "", recorder.hides_subscripts, "MC_HIDES_SUBSCRIPTS");
    flags = with_flag(arena, flags, loop->prints, "MC_PRINTS");
    flags = with_flag(arena, flags, loop->is_serial_if_unfit, "MC_MEETS_IF_UNFIT");
    add_field(&fields, "flags", with_flag(arena, flags, compiled->uses_fast_math, "MC_FAST_MATH"));
    text_line(out, "static const struct mc_replay mc_replay_of_%s =", loop->name);
    print_fields(out, "    ", &fields, ";");
}
