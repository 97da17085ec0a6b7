/* Address spaces: OpenCL 1.2 has no pointer that may point into more than one.
 *
 * A pointer local whose targets lie in several becomes one pointer for each, and a tag that says
 * which of them holds. A read through it chooses by the tag, lazily, and so does a write. */
#include "ir/build.h"
#include "ir/walk.h"
#include "kernel/pointers/edit.h"
#include "kernel/pointers/places.h"
#include "kernel/pointers/steps.h"

enum { SPACE_COUNT = SPACE_CONSTANT + 1 };

static const char *const space_names[SPACE_COUNT] = {
    [SPACE_PRIVATE] = "private",
    [SPACE_GLOBAL] = "global",
    [SPACE_SHARED] = "shared",
    [SPACE_CONSTANT] = "constant",
};

struct tagged_pointer {
    struct ir_var *tag, *in_space[SPACE_COUNT];
};

struct separator {
    struct resolver *resolver;
    struct arena *arena;
    struct table tagged; /* From a pointer local to its struct tagged_pointer. */
};

static enum ir_space space_of(const struct ir_var *target)
{
    return target->storage == IR_BUFFER || target->is_workspace ? SPACE_GLOBAL
           : target->storage == IR_CONSTANT                     ? SPACE_CONSTANT
                                                                : SPACE_PRIVATE;
}

/* One bit for each space. */
static unsigned spaces_of(ir_var_list targets)
{
    unsigned spaces = 0;
    VEC_EACH (target, targets)
        spaces |= 1U << space_of(*target);
    return spaces;
}

static unsigned spaces_of_pointer(struct separator *separator, const struct ir_expr *pointer)
{
    return spaces_of(pointee_of(separator->resolver, pointer).targets);
}

static bool are_several(unsigned spaces)
{
    return (spaces & (spaces - 1)) != 0;
}

static enum ir_space first_of(unsigned spaces)
{
    return spaces ? (enum ir_space)__builtin_ctz(spaces) : SPACE_GLOBAL;
}

static const struct tagged_pointer *tagged_of(struct separator *separator,
                                              const struct ir_expr *place)
{
    return pointer_local_of(place) ? table_get(&separator->tagged, pointer_local_of(place)) : NULL;
}

/* ---- One pointer of several spaces, as a tag and as a pointer of each */

static const struct ir_expr *tag_of(struct separator *separator, const struct ir_expr *pointer)
{
    struct arena *arena = separator->arena;
    unsigned spaces = spaces_of_pointer(separator, pointer);
    if (!are_several(spaces))
        return ir_int(arena, &ir_i32, first_of(spaces));
    if (pointer->kind == IR_SELECT)
        return ir_select(arena, pointer->operands[0], tag_of(separator, pointer->operands[1]),
                         tag_of(separator, pointer->operands[2]));
    if (pointer->kind == IR_CAST)
        return tag_of(separator, pointer->operands[0]);
    if (pointer->kind == IR_ADDRESS)
        return tag_of(separator, ir_place_pointer(pointer->operands[0]));
    return same_element_of(arena, pointer, tagged_of(separator, pointer)->tag);
}

static const struct ir_expr *pointer_in(struct separator *separator, const struct ir_expr *pointer,
                                        enum ir_space space);

static const struct ir_expr *place_in(struct separator *separator, const struct ir_expr *place,
                                      enum ir_space space)
{
    const struct ir_expr *base = place->operands[0];
    const struct ir_expr *operands[IR_MAX_OPERANDS] = {
        base->type->kind == IR_POINTER ? pointer_in(separator, base, space)
                                       : place_in(separator, base, space),
        place->operands[1],
    };
    return ir_rebuild(separator->arena, place, operands);
}

/* Right wherever the pointer's tag is `space`. */
static const struct ir_expr *pointer_in(struct separator *separator, const struct ir_expr *pointer,
                                        enum ir_space space)
{
    struct arena *arena = separator->arena;
    unsigned spaces = spaces_of_pointer(separator, pointer);
    if (!(spaces & 1U << space))
        return ir_int(arena, pointer->type, 0);
    if (!are_several(spaces))
        return pointer;
    if (pointer->kind == IR_SELECT)
        return ir_select(arena, pointer->operands[0],
                         pointer_in(separator, pointer->operands[1], space),
                         pointer_in(separator, pointer->operands[2], space));
    if (pointer->kind == IR_CAST)
        return ir_cast(arena, pointer->type, pointer_in(separator, pointer->operands[0], space));
    if (pointer->kind == IR_ADDRESS)
        return ir_address(arena, place_in(separator, pointer->operands[0], space));
    return same_element_of(arena, pointer, tagged_of(separator, pointer)->in_space[space]);
}

/* ---- Reads and writes through it */

static unsigned spaces_of_place(struct separator *separator, const struct ir_expr *place)
{
    const struct ir_expr *pointer = ir_is_place(place) ? ir_place_pointer(place) : NULL;
    return pointer ? spaces_of_pointer(separator, pointer) : 0;
}

static const struct ir_expr *lies_in(struct separator *separator, const struct ir_expr *place,
                                     enum ir_space space)
{
    return ir_binary_int(separator->arena, IR_EQ, tag_of(separator, ir_place_pointer(place)),
                         space);
}

static const struct ir_expr *read_from(struct separator *separator, const struct ir_expr *place,
                                       unsigned spaces)
{
    const struct ir_expr *first = place_in(separator, place, first_of(spaces));
    if (!are_several(spaces))
        return first;
    return ir_select(separator->arena, lies_in(separator, place, first_of(spaces)), first,
                     read_from(separator, place, spaces & (spaces - 1)));
}

static const struct ir_expr *edit_read(void *context, const struct ir_expr *expr)
{
    unsigned spaces = spaces_of_place(context, expr);
    return are_several(spaces) ? read_from(context, expr, spaces) : expr;
}

static void write_to(struct separator *separator, const struct ir_stmt *stmt, unsigned spaces,
                     ir_block *out)
{
    if (are_several(spaces)) {
        struct ir_stmt *choice =
            ir_if(separator->arena, out, lies_in(separator, stmt->target, first_of(spaces)));
        write_to(separator, stmt, spaces & (spaces - 1), &choice->otherwise);
        out = &choice->body;
    }
    ir_add(separator->arena, out, *stmt)->target =
        place_in(separator, stmt->target, first_of(spaces));
}

/* ---- Declaring and setting it */

static struct ir_var *declare_part(struct separator *separator, ir_block *out, const char *name,
                                   const struct ir_type *type)
{
    struct ir_var *part = ir_declare(separator->arena, out, name, type)->var;
    table_put(separator->arena, &separator->resolver->removable, part, part);
    return part;
}

static void declare_tagged(struct separator *separator, struct ir_var *var, ir_block *out)
{
    struct arena *arena = separator->arena;
    struct tagged_pointer *tagged = NEW(arena, struct tagged_pointer);
    tagged->tag = declare_part(separator, out, arena_format(arena, "%s_space", var->name),
                               with_element(arena, var->type, &ir_i32));
    VEC_EACH (target, var->targets) {
        enum ir_space space = space_of(*target);
        if (!tagged->in_space[space])
            tagged->in_space[space] = declare_part(
                separator, out, arena_format(arena, "%s_%s", var->name, space_names[space]),
                var->type);
        tagged->in_space[space]->target_space = space;
        VEC_PUSH(arena, tagged->in_space[space]->targets, *target);
    }
    table_put(arena, &separator->tagged, var, tagged);
}

static void assign_tagged(struct separator *separator, const struct ir_expr *place,
                          const struct ir_expr *value, ir_block *out)
{
    struct arena *arena = separator->arena;
    const struct tagged_pointer *tagged = tagged_of(separator, place);
    ir_assign(arena, out, same_element_of(arena, place, tagged->tag), tag_of(separator, value));
    for (enum ir_space space = SPACE_PRIVATE; space <= SPACE_CONSTANT; space++)
        if (tagged->in_space[space])
            ir_assign(arena, out, same_element_of(arena, place, tagged->in_space[space]),
                      pointer_in(separator, value, space));
}

/* Setting one part must not change what the others are set to, so the value is copied first. */
static const struct ir_expr *copy_tagged(struct separator *separator, const struct ir_var *like,
                                         const struct ir_expr *value, ir_block *out)
{
    struct resolver *resolver = separator->resolver;
    struct ir_var *copy = ir_new_var(separator->arena, IR_LOCAL, "next", value->type);
    copy->targets = like->targets;
    table_put(separator->arena, &resolver->pointees, copy, table_get(&resolver->pointees, like));
    declare_tagged(separator, copy, out);
    assign_tagged(separator, ir_use(separator->arena, copy), value, out);
    return ir_use(separator->arena, copy);
}

static bool edit_stmt(void *context, struct ir_stmt *stmt, ir_block *out)
{
    struct separator *separator = context;
    if (stmt->kind == IR_DECLARE && is_pointer_local(stmt->var)) {
        stmt->var->target_space = first_of(spaces_of(stmt->var->targets));
        if (!are_several(spaces_of(stmt->var->targets)))
            return false;
        declare_tagged(separator, stmt->var, out);
        if (stmt->value)
            assign_tagged(separator, ir_use(separator->arena, stmt->var), stmt->value, out);
        return true;
    }
    if (!stmt->target)
        return false;
    if (tagged_of(separator, stmt->target)) {
        const struct ir_var *var = pointer_local_of(stmt->target);
        assign_tagged(separator, stmt->target, copy_tagged(separator, var, stmt->value, out), out);
        return true;
    }
    unsigned spaces = spaces_of_place(separator, stmt->target);
    if (!are_several(spaces))
        return false;
    if (stmt->kind == IR_ATOMIC) {
        refuse_pointer(separator->resolver, stmt->loc,
                       "an atomic operation through a pointer that may point to a local");
        return false;
    }
    write_to(separator, stmt, spaces & ~(1U << SPACE_CONSTANT), out);
    return true;
}

void separate_spaces(struct resolver *resolver)
{
    struct separator separator = {.resolver = resolver, .arena = resolver->arena};
    struct editor editor = {resolver->arena, NULL, edit_read, edit_stmt, &separator};
    edit_block(&editor, &resolver->loop->nest);
}
