/* Registers, steps, labels and sites. */
#include "codegen/host/fields.h"
#include "codegen/host/replay/recorder.h"

#include <string.h>

int new_register(struct recorder *recorder)
{
    return recorder->register_count++;
}

void add_step(struct recorder *recorder, struct step step)
{
    VEC_PUSH(recorder->arena, recorder->body, step);
}

int add_result(struct recorder *recorder, struct step step)
{
    step.to = new_register(recorder);
    add_step(recorder, step);
    return step.to;
}

int constant_register(struct recorder *recorder, int64_t bits)
{
    if (bits == 0)
        return ZERO_REGISTER;
    VEC_EACH (known, recorder->constants)
        if (known->bits == bits)
            return known->held_in;
    const int to = new_register(recorder);
    VEC_PUSH(recorder->arena, recorder->constants, (struct constant_register){bits, to});
    VEC_PUSH(recorder->arena, recorder->setup,
             (struct step){"SET", .to = to, .a = (int)(bits >> 32), .b = (int)bits});
    return to;
}

int *new_step_label(struct recorder *recorder)
{
    return NEW(recorder->arena, int);
}

void place_step_label(struct recorder *recorder, int *label)
{
    *label = recorder->body.count;
}

void add_jump(struct recorder *recorder, const int *label)
{
    add_step(recorder, (struct step){"JUMP", .label = label});
}

void add_jump_unless(struct recorder *recorder, int condition, const int *label)
{
    add_step(recorder, (struct step){"UNLESS", .a = condition, .label = label});
}

static int add_site(struct recorder *recorder, const char *text, int line, enum sharing sharing)
{
    static const char *const names[] = {"ALONE",    "REDUCED", "GATHERED",
                                        "COMMUTES", "ORDERED", "PEEKS"};
    struct arena *arena = recorder->arena;
    VEC_PUSH(arena, recorder->sites,
             arena_format(arena, "{%s, %d, MC_%s}", text ? quoted(arena, text) : "0", line,
                          names[sharing]));
    return recorder->sites.count - 1;
}

int add_access_site(struct recorder *recorder, struct loc loc, enum sharing sharing)
{
    const struct loc pragma = recorder->compiled->loop->loc;
    if (!loc.file)
        loc = pragma;
    const bool is_elsewhere = strcmp(loc.file->name, pragma.file->name) != 0;
    return add_site(recorder, is_elsewhere ? loc.file->name : NULL, loc.line, sharing);
}

int add_named_site(struct recorder *recorder, const char *name)
{
    return add_site(recorder, name, 0, SHARING_ALONE);
}

const char *replay_type_name(const struct ir_type *type)
{
    static const char *const integers[2][4] = {{"MC_U8", "MC_U16", "MC_U32", "MC_U64"},
                                               {"MC_I8", "MC_I16", "MC_I32", "MC_I64"}};
    switch (type->kind) {
    case IR_FLOAT:
        return type->size == ir_f32.size ? "MC_F32" : "MC_F64";
    case IR_POINTER:
        return "MC_POINTER";
    case IR_ARRAY:
        return "MC_ELEMENTS";
    case IR_RECORD:
        return type->is_union ? "MC_BYTES" : "MC_STRUCT";
    case IR_OPAQUE:
        return "MC_BYTES";
    default:
        return integers[type->is_signed][__builtin_ctzll((uint64_t)type->size)];
    }
}
