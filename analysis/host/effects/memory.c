/* Variables and memory, as the interpreter of a stretch sees them. A load has a formula only if
 * nothing in the stretch can store to its place: C's aliasing rules say which stores can. */
#include "analysis/host/effects/stretch.h"

#include "analysis/host/escape.h"
#include "analysis/host/scopes.h"

#include <inttypes.h>

/* ---- Variables */

static bool can_be_named(const struct stretch *stretch, const struct symbol *variable)
{
    return is_in_scope(stretch->program, stretch->function, stretch->where, variable);
}

/* Whether the variable begins its life inside the stretch. */
static bool is_inner(const struct stretch *stretch, const struct symbol *variable)
{
    return variable->storage == STORAGE_AUTOMATIC &&
           (variable->owner != stretch->function ||
            (variable->token >= stretch->tokens.first && variable->token <= stretch->tokens.last));
}

/* The same for a variable that the running frame names, which may be a recursive call. */
static bool is_in_own_frame(const struct stretch *stretch, const struct symbol *variable)
{
    return is_inner(stretch, variable) ||
           (stretch->frame->caller && variable->storage == STORAGE_AUTOMATIC);
}

unsigned type_holds(const struct type *type)
{
    type = type_innermost_element(type);
    if (type->kind == TYPE_POINTER)
        return HOLDS_POINTERS;
    if (type_size(type) == 1 || type->kind == TYPE_UNION || type->kind == TYPE_VECTOR ||
        !type_is_complete(type))
        return HOLDS_ANYTHING;
    unsigned holds = type_is_integer(type) ? HOLDS_INTEGERS : 0;
    if (type->kind == TYPE_STRUCT)
        VEC_EACH (member, type->tag->members)
            holds |= type_holds((*member)->type);
    return holds;
}

static unsigned scalar_holds(const struct type *type)
{
    return type->kind == TYPE_POINTER ? HOLDS_POINTERS : HOLDS_INTEGERS;
}

static bool may_change_unseen(const struct stretch *stretch, const struct symbol *variable,
                              const struct type *part)
{
    unsigned qualifiers = type_innermost_element(variable->type)->qualifiers;
    if (variable->in_system_header || (qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)))
        return true;
    unsigned stored = symbol_is_exposed(variable)              ? stretch->stored
                      : variable->storage != STORAGE_AUTOMATIC ? stretch->stored_outside
                                                               : 0;
    return !(qualifiers & QUALIFIER_CONST) && (stored & scalar_holds(part));
}

bool is_set_once(const struct stretch *stretch, const struct symbol *variable)
{
    return variable->storage == STORAGE_AUTOMATIC && !variable->is_address_taken &&
           !table_get(&stretch->program->assigned, variable);
}

struct value variable_place(const struct stretch *stretch, const struct symbol *variable)
{
    if (variable->kind != SYMBOL_VARIABLE)
        return value_off_device();
    const struct value *original = table_get(&stretch->frame->bindings, variable);
    if (original && type_is_record(variable->type))
        return *original;
    struct base base = {.variable = variable};
    if (!is_in_own_frame(stretch, variable) && !variable->is_register &&
        can_be_named(stretch, variable))
        base.text = arena_format(stretch->arena, variable->type->kind == TYPE_ARRAY ? "%s" : "&%s",
                                 variable->name);
    return value_at(base);
}

struct value value_of_text(const struct stretch *stretch, const struct type *type, const char *text)
{
    if (type->kind == TYPE_POINTER)
        return value_at((struct base){.text = text});
    if (type_is_record(type))
        return value_at((struct base){.text = arena_format(stretch->arena, "&%s", text)});
    if (!is_followed_integer(type))
        return unknown_value;
    if (type->kind != TYPE_LONG)
        text = arena_format(stretch->arena, "(long)%s", text);
    return (struct value){.number = affine_of(amount_of_text(text))};
}

struct value variable_value(const struct stretch *stretch, const struct symbol *variable)
{
    const struct value *bound = table_get(&stretch->frame->bindings, variable);
    if (bound)
        return *bound;
    if (may_change_unseen(stretch, variable, variable->type))
        return unknown_value;
    const struct value *stored = table_get(&stretch->changed, variable);
    if (is_in_own_frame(stretch, variable))
        return stored ? *stored : unknown_value;
    if (!can_be_named(stretch, variable))
        return unknown_value;
    struct value value = value_of_text(stretch, variable->type, variable->name);
    if (stored)
        value_join(&value, stored);
    return value;
}

static void note_stored(struct stretch *stretch, unsigned holds)
{
    stretch->learnt |= (holds & ~stretch->stored) != 0;
    stretch->stored |= holds;
}

static void change_variable(struct stretch *stretch, const struct symbol *variable,
                            const struct value *value, unsigned holds)
{
    struct value *stored = table_get(&stretch->changed, variable);
    if (!stored) {
        stored = NEW(stretch->arena, struct value);
        *stored = value_off_device();
        table_put(stretch->arena, &stretch->changed, variable, stored);
        stretch->learnt = true;
    }
    stretch->learnt |= value_join(stored, value);
    if (variable->storage != STORAGE_AUTOMATIC)
        stretch->effects.stored_in_statics |= holds & type_holds(variable->type);
    if (symbol_is_exposed(variable) && !is_inner(stretch, variable))
        note_stored(stretch, holds & type_holds(variable->type));
}

void assign_variable(struct stretch *stretch, const struct symbol *variable, struct value value)
{
    change_variable(stretch, variable, &value, scalar_holds(variable->type));
}

void initialise_variable(struct stretch *stretch, const struct symbol *variable, struct value value)
{
    if (is_set_once(stretch, variable))
        table_put(stretch->arena, &stretch->frame->bindings, variable,
                  arena_copy(stretch->arena, &value, sizeof value));
    else if (type_is_scalar(variable->type))
        assign_variable(stretch, variable, value);
}

/* ---- Memory */

/* The members and subscripts, like `.grid[1]`, that lead to a scalar of this kind; or null. */
static const char *path_to(struct arena *arena, const struct type *whole, int64_t offset,
                           const struct type *wanted)
{
    if (offset < 0 || offset >= type_size(whole))
        return NULL;
    if (whole->kind == TYPE_ARRAY) {
        int64_t size = type_size(whole->base);
        const char *rest = path_to(arena, whole->base, offset % size, wanted);
        return rest ? arena_format(arena, "[%" PRId64 "]%s", offset / size, rest) : NULL;
    }
    if (!type_is_record(whole))
        return offset == 0 && whole->kind == wanted->kind ? "" : NULL;
    VEC_EACH (each, whole->tag->members) {
        const struct member *member = *each;
        const char *rest = member->is_bit_field
                               ? NULL
                               : path_to(arena, member->type, offset - member->offset, wanted);
        if (rest)
            return member->name ? arena_format(arena, ".%s%s", member->name, rest) : rest;
    }
    return NULL;
}

/* C text for a load that cannot fault, or null. */
static const char *load_text(const struct stretch *stretch, struct base base, struct amount offset,
                             const struct type *type)
{
    struct arena *arena = stretch->arena;
    const char *spelling =
        type->kind == TYPE_POINTER ? "void *" : type_spelling(arena, type_basic(type->kind), "");
    if (base.variable && !variable_needs_guard(stretch->program, base.variable)) {
        const char *name = base.variable->name;
        const char *path =
            offset.text ? NULL : path_to(arena, base.variable->type, offset.constant, type);
        if (path)
            return arena_format(arena, "%s%s", name, path);
        if (type_size(base.variable->type) < type_size(type))
            return NULL;
        return arena_format(arena, "MC_PEEK_IN(%s, %s, %s)", spelling, name,
                            amount_text(arena, offset));
    }
    if (amount_equal(offset, amount_of(0)))
        return arena_format(arena, "MC_PEEK(%s, %s)", spelling, base.text);
    return arena_format(arena, "MC_PEEK(%s, MC_AT(%s, %s))", spelling, base.text,
                        amount_text(arena, offset));
}

/* Any of the pointers that lie in a line, or at one place in each row of a table. */
static struct value any_row(struct arena *arena, struct base table, const struct affine *offset)
{
    struct amount one = amount_of(1);
    struct term line = offset->term_count > 0 ? offset->terms[0] : (struct term){.count = &one};
    const char *rows =
        arena_format(arena, "%s%s%s, %s, %s", table.rows ? table.rows : "", table.rows ? ", " : "",
                     amount_text(arena, offset->start), amount_text(arena, line.stride),
                     amount_text(arena, *line.count));
    return value_at((struct base){.text = table.text, .rows = rows});
}

struct value loaded_value(const struct stretch *stretch, const struct value *place,
                          const struct type *type)
{
    if (type_is_record(type))
        return *place;
    bool is_followed = type->kind == TYPE_POINTER || is_followed_integer(type);
    if (!is_followed || (type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_ATOMIC)) ||
        place->base_count != 1 || !place->bases[0].text || !place->number.is_known)
        return unknown_value;
    const struct symbol *variable = place->bases[0].variable;
    bool may_change =
        variable
            ? table_get(&stretch->changed, variable) || may_change_unseen(stretch, variable, type)
            : stretch->stored & (type_size(type) == 1 ? HOLDS_ANYTHING : scalar_holds(type));
    if (may_change)
        return unknown_value;
    if (place->number.term_count > 0 || place->bases[0].rows)
        return type->kind == TYPE_POINTER && place->number.term_count <= 1
                   ? any_row(stretch->arena, place->bases[0], &place->number)
                   : unknown_value;
    const char *text = load_text(stretch, place->bases[0], place->number.start, type);
    return text ? value_of_text(stretch, type, text) : unknown_value;
}

void note_store(struct stretch *stretch, const struct value *place, unsigned holds)
{
    if (!place->has_bases)
        note_stored(stretch, holds);
    for (int i = 0; i < place->base_count; i++) {
        if (place->bases[i].variable)
            change_variable(stretch, place->bases[i].variable, &unknown_value, holds);
        else
            note_stored(stretch, holds);
    }
}

static void note_everything(struct effects *effects, enum use use, const struct expr *cause)
{
    use = use == USE_READ ? USE_READ : USE_WRITE;
    if (use > effects->everything) {
        effects->everything = use;
        effects->everything_cause = cause;
    }
}

void note_use(struct stretch *stretch, enum use use, const struct value *place, struct affine size,
              const struct expr *cause)
{
    if (!place->has_bases)
        note_everything(&stretch->effects, use, cause);
    bool is_at_base =
        affine_is_fixed(&place->number) && amount_equal(place->number.start, amount_of(0));
    for (int i = 0; i < place->base_count; i++) {
        struct base base = place->bases[i];
        if (base.variable && (is_inner(stretch, base.variable) ||
                              !variable_needs_guard(stretch->program, base.variable)))
            continue;
        struct touch touch = {
            .use = use,
            .base = base,
            .size = size.start,
            .may_go_back = place->may_go_back,
            .may_stray = !base.variable && !is_at_base,
            .condition = stretch->condition,
            .cause = cause,
        };
        if (affine_is_fixed(&size))
            touch.offset = place->number;
        if (base.text)
            add_touch(stretch->arena, &stretch->effects, touch);
        else
            note_everything(&stretch->effects, use, cause);
    }
}
