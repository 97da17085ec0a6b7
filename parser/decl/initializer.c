#include "parser/decl/initializer.h"

#include "parser/constant.h"
#include "parser/decl/tag.h"
#include "parser/expr/convert.h"
#include "support/integer.h"

enum { MOST_ITEMS = 1 << 24 }; /* Bounds the memory that `[first ... last]` can take. */

/* The member through which a union is initialised, and the same for the unions around it. */
struct union_choice {
    const struct member *member;
    const struct union_choice *outer;
};

/* An object or a part of one. */
struct place {
    const struct type *type;
    int64_t offset;
    const struct member *bit_field;
    const struct union_choice *choices;
};

/* An aggregate, and which of its parts comes next. */
struct level {
    struct place place;
    int64_t next;
    int64_t copies; /* After `[first ... last]`, `next` is the last, and this counts the others. */
};

/* One pair of braces: the levels from its object down to the current part. There are several where
 * inner braces were left out, or after a designator such as `.a[1].b`. */
struct path {
    VEC(struct level) levels;
    int first_item; /* The items before this one lie outside the braces. */
};

struct flattener {
    struct parser *parser;
    struct initializer *out;
    int64_t end;            /* No item starts at or after this byte. */
    bool has_whole_records; /* Some item is a whole struct or union. */
};

static int64_t fill_braces(struct flattener *flattener, struct place place,
                           const struct written_init *list);

struct written_init *init_new(struct parser *parser)
{
    return NEW(parser->arena, struct written_init);
}

struct written_init *init_value(struct parser *parser, struct expr *value)
{
    struct written_init *init = init_new(parser);
    init->value = value;
    init->tokens = value->tokens;
    return init;
}

struct written_init *init_append(struct parser *parser, struct written_init *list,
                                 struct written_init *item)
{
    VEC_PUSH(parser->arena, list->items, item);
    return list;
}

struct designator *designate_member(struct parser *parser, int name)
{
    struct designator *designator = NEW(parser->arena, struct designator);
    *designator = (struct designator){.token = name, .is_member = true};
    return designator;
}

struct designator *designate_elements(struct parser *parser, const struct expr *first,
                                      const struct expr *last)
{
    struct designator *designator = NEW(parser->arena, struct designator);
    designator->token = first->tokens.first;
    if (!const_int(first, &designator->first) || !const_int(last, &designator->last)) {
        if (first->kind != EXPR_ERROR && last->kind != EXPR_ERROR)
            error_at(parser, designator->token,
                     "an index in an initialiser must be an integer constant");
        designator->first = designator->last = 0;
    }
    return designator;
}

static bool has_elements(const struct type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
}

static bool is_aggregate(const struct type *type)
{
    return has_elements(type) || type_is_record(type);
}

static int64_t part_count(const struct type *type)
{
    if (!has_elements(type))
        return type->tag->members.count;
    int64_t element = type_size(type->base);
    return type->length >= 0 ? type->length : LARGEST_OBJECT / (element > 0 ? element : 1);
}

/* Steps over padding bit-fields. */
static bool has_next(struct level *level)
{
    const struct type *type = level->place.type;
    for (; level->next < part_count(type); level->next++) {
        if (has_elements(type))
            return true;
        const struct member *member = type->tag->members.items[level->next];
        if (member->name || !member->is_bit_field)
            return true;
    }
    return false;
}

static struct place next_place(struct arena *arena, const struct level *level)
{
    struct place part = level->place;
    const struct type *whole = part.type;
    if (has_elements(whole)) {
        part.type = whole->base;
        part.offset += level->next * type_size(whole->base);
        return part;
    }
    const struct member *member = whole->tag->members.items[level->next];
    part.type = member->type;
    part.offset += member->offset;
    part.bit_field = member->is_bit_field ? member : NULL;
    if (whole->kind == TYPE_UNION)
        part.choices =
            arena_copy(arena, &(struct union_choice){member, part.choices}, sizeof *part.choices);
    return part;
}

static void descend(struct arena *arena, struct path *path)
{
    VEC_PUSH(arena, path->levels,
             (struct level){.place = next_place(arena, &VEC_LAST(path->levels))});
}

static void advance(struct level *level)
{
    const struct type *type = level->place.type;
    level->next = type->kind == TYPE_UNION ? part_count(type) : level->next + 1;
}

static bool is_string_for(const struct type *type, const struct expr *value)
{
    return value && value->kind == EXPR_STRING && type->kind == TYPE_ARRAY &&
           type_is_integer(type->base) && type_size(type->base) == type_size(value->type->base);
}

static bool takes_whole(const struct type *type, const struct expr *value)
{
    if (type->kind == TYPE_VECTOR)
        return value->type->kind == TYPE_VECTOR;
    return !is_aggregate(type) || is_string_for(type, value) || value->kind == EXPR_ERROR ||
           (type_is_record(type) && type_same_unqualified(type, value->type));
}

/* ---- Overriding (6.7.9p19): a designator may return to a part that already has items */

/* The earlier items that a new one cancels: those in `place`, and in its copies over the ranges of
 * the first `depth` levels. */
struct override {
    struct place place;
    int depth;
    const struct member *spared; /* If set, the items of this member of the union stay. */
    bool only_whole;             /* Only an item for all of `place` goes. */
};

/* A bit-field's `offset` is that of its storage unit, which may overlap the members before it. */
static int64_t first_byte(const struct init_item *item)
{
    return item->offset + (item->bit_field ? item->bit_field->bit_offset / 8 : 0);
}

static int64_t stride_of(const struct level *level)
{
    return level->copies ? type_size(level->place.type->base) : 0;
}

static bool is_overridden(const struct init_item *item, const struct path *path,
                          const struct override *override, int64_t lowest)
{
    int64_t distance = first_byte(item) - lowest;
    for (int depth = 0; depth < override->depth; depth++) {
        const struct level *level = &path->levels.items[depth];
        int64_t stride = stride_of(level);
        if (stride > 0 && distance > 0)
            distance -= min_of(distance / stride, level->copies) * stride;
    }
    if (distance < 0 || distance >= type_size(override->place.type))
        return false;
    for (const struct union_choice *choice = item->choices; choice; choice = choice->outer)
        if (choice->member == override->spared)
            return false;
    return !override->only_whole || item->type->tag == override->place.type->tag;
}

static void remove_items(struct flattener *flattener, const struct path *path,
                         struct override override)
{
    int64_t lowest = override.place.offset;
    for (int depth = 0; depth < override.depth; depth++)
        lowest -= path->levels.items[depth].copies * stride_of(&path->levels.items[depth]);
    if (lowest >= flattener->end)
        return;
    struct initializer *out = flattener->out;
    int kept = path->first_item;
    struct table orphans = {0}; /* Values that lost their first item: the next takes its place. */
    for (int i = kept; i < out->items.count; i++) {
        struct init_item item = out->items.items[i];
        if (is_overridden(&item, path, &override, lowest)) {
            if (!item.is_repeat)
                table_put(flattener->parser->arena, &orphans, item.value, item.value);
            continue;
        }
        if (table_get(&orphans, item.value)) {
            item.is_repeat = false;
            table_put(flattener->parser->arena, &orphans, item.value, NULL);
        }
        out->items.items[kept++] = item;
    }
    out->items.count = kept;
}

/* An aggregate that is initialised afresh loses all that it was given before, and a union loses its
 * other members. gcc, unlike clang, also drops a whole struct when a part of it is given again. */
static void remove_overridden(struct flattener *flattener, const struct path *path,
                              struct place part)
{
    bool drops_wholes = flattener->has_whole_records && !flattener->parser->dialect.is_clang;
    for (int depth = 0; depth < path->levels.count; depth++) {
        const struct level *level = &path->levels.items[depth];
        const struct type *type = level->place.type;
        if (type->kind == TYPE_UNION)
            remove_items(flattener, path,
                         (struct override){level->place, depth,
                                           .spared = type->tag->members.items[level->next]});
        else if (type->kind == TYPE_STRUCT && depth > 0 && drops_wholes)
            remove_items(flattener, path,
                         (struct override){level->place, depth, .only_whole = true});
    }
    if (is_aggregate(part.type))
        remove_items(flattener, path,
                     (struct override){.place = part, .depth = path->levels.count});
}

/* ---- Filling the parts in order */

static void add_item(struct flattener *flattener, struct init_item item)
{
    VEC_PUSH(flattener->parser->arena, flattener->out->items, item);
    flattener->end = max_of(flattener->end, first_byte(&item) + 1);
    flattener->has_whole_records |= type_is_record(item.type);
}

static void store(struct flattener *flattener, struct place place, struct expr *value)
{
    struct parser *parser = flattener->parser;
    if (!is_string_for(place.type, value))
        value = convert_as_if_assigned(parser, value, place.type);
    else if (place.type->length < 0)
        place.type = type_array(parser->arena, place.type->base, value->type->length);
    add_item(flattener, (struct init_item){.offset = place.offset,
                                           .bit_field = place.bit_field,
                                           .type = place.type,
                                           .value = value,
                                           .choices = place.choices});
}

static bool select_member(struct parser *parser, struct path *path, int name)
{
    for (;;) {
        struct level *level = &VEC_LAST(path->levels);
        level->next = find_member(level->place.type->tag, parser->tokens[name].text);
        if (level->next < 0) {
            report_no_member(parser, level->place.type, name);
            return false;
        }
        if (level->place.type->tag->members.items[level->next]->name)
            return true;
        descend(parser->arena, path);
    }
}

/* Of a range, selects the last element. */
static bool designate(struct parser *parser, struct path *path, const struct designator *designator)
{
    struct level *level = &VEC_LAST(path->levels);
    const struct type *type = level->place.type;
    if (type->kind == TYPE_ERROR)
        return false;
    if (designator->is_member ? !type_is_record(type) : !has_elements(type)) {
        error_at(parser, designator->token, "'%s' has no %s to designate", type_name(parser, type),
                 designator->is_member ? "members" : "elements");
        return false;
    }
    if (designator->is_member)
        return select_member(parser, path, designator->token);
    if (designator->first < 0 || designator->first > designator->last ||
        designator->last >= part_count(type)) {
        error_at(parser, designator->token, "the index is outside '%s'", type_name(parser, type));
        return false;
    }
    level->next = designator->last;
    level->copies = designator->last - designator->first;
    return true;
}

static bool follow_designators(struct parser *parser, struct path *path,
                               const struct designator *designator)
{
    for (path->levels.count = 1; designate(parser, path, designator);
         designator = designator->next) {
        if (!designator->next)
            return true;
        descend(parser->arena, path);
    }
    return false;
}

/* Copies the items from `first` on, which fill the last element of each range, to the others. */
static void repeat_over_ranges(struct flattener *flattener, struct path *path, int first, int token)
{
    struct initializer *out = flattener->out;
    VEC_EACH (level, path->levels) {
        int64_t stride = stride_of(level), copies = level->copies;
        level->copies = 0;
        int count = out->items.count - first;
        if (copies && count && copies > (MOST_ITEMS - out->items.count) / count) {
            error_at(flattener->parser, token,
                     "the range has too many elements: fill the array in a loop");
            continue;
        }
        for (int64_t i = 0; i < copies * count; i++) {
            struct init_item item = out->items.items[first + i % count];
            item.offset -= (copies - i / count) * stride;
            item.is_repeat = true;
            add_item(flattener, item);
        }
    }
}

/* Moves to the part that `item` initialises. False if there are more items than parts. */
static bool find_part(struct parser *parser, struct path *path, const struct written_init *item)
{
    for (;;) {
        struct level *level = &VEC_LAST(path->levels);
        if (has_next(level)) {
            struct place part = next_place(parser->arena, level);
            if (!item->value || takes_whole(part.type, item->value))
                return true;
            VEC_PUSH(parser->arena, path->levels, (struct level){.place = part});
            if (type_size(part.type) == 0)
                return false;
        } else if (path->levels.count > 1) {
            path->levels.count--;
            advance(&VEC_LAST(path->levels));
        } else {
            return false;
        }
    }
}

static void fill_part(struct flattener *flattener, struct path *path, struct place part,
                      const struct written_init *item)
{
    int first = flattener->out->items.count;
    if (item->value)
        store(flattener, part, item->value);
    else
        fill_braces(flattener, part, item);
    repeat_over_ranges(flattener, path, first, item->tokens.first);
    advance(&VEC_LAST(path->levels));
}

/* Returns how many elements the list reaches, if `place` is an array. */
static int64_t fill_braces(struct flattener *flattener, struct place place,
                           const struct written_init *list)
{
    struct parser *parser = flattener->parser;
    if (!list->items.count)
        return 0;
    const struct written_init *first = list->items.items[0];
    if (!is_aggregate(place.type) ||
        (!first->designators && is_string_for(place.type, first->value))) {
        if (!first->value)
            return fill_braces(flattener, place, first);
        store(flattener, place, first->value);
        return first->value->type->length;
    }

    struct path path = {.first_item = flattener->out->items.count};
    VEC_PUSH(parser->arena, path.levels, (struct level){.place = place});
    int64_t reached = 0;
    bool has_designated = false;
    VEC_EACH (each, list->items) {
        const struct written_init *item = *each;
        if (item->designators && !follow_designators(parser, &path, item->designators))
            break;
        has_designated |= item->designators != NULL;
        if (!find_part(parser, &path, item))
            continue;
        reached = max_of(reached, path.levels.items[0].next + 1);
        struct place part = next_place(parser->arena, &VEC_LAST(path.levels));
        if (has_designated)
            remove_overridden(flattener, &path, part);
        fill_part(flattener, &path, part, item);
    }
    return reached;
}

struct initializer *flatten_initializer(struct parser *parser, const struct type **type,
                                        const struct written_init *init)
{
    struct flattener flattener = {.parser = parser, .out = NEW(parser->arena, struct initializer)};
    flattener.out->tokens = init->tokens;
    struct place whole = {.type = *type};
    bool is_array = whole.type->kind == TYPE_ARRAY;
    if (type_has_variable_size(whole.type) || (!is_array && !type_is_complete(whole.type))) {
        error_at(parser, init->tokens.first, "'%s' cannot be initialised: its size is not fixed",
                 type_name(parser, whole.type));
        *type = type_basic(TYPE_ERROR);
        return flattener.out;
    }

    int64_t length = 0;
    if (!init->value) {
        length = fill_braces(&flattener, whole, init);
    } else if (is_array && init->value->kind == EXPR_COMPOUND_LITERAL &&
               type_same_unqualified(whole.type, init->value->type)) {
        flattener.out->items = init->value->literal.initializer->items;
        length = init->value->type->length;
    } else {
        store(&flattener, whole, init->value);
        length = init->value->type->length;
    }
    if (is_array && whole.type->length < 0)
        *type = type_array(parser->arena, whole.type->base, length);
    return flattener.out;
}
