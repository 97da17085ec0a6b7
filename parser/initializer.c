#include "parser/initializer.h"

#include "parser/constant.h"
#include "parser/convert.h"
#include "parser/tag.h"

enum { MOST_ITEMS = 1 << 24 };

static const int64_t FARTHEST_BYTE = INT64_C(1) << 56;

/* An object or a part of one. */
struct place {
    const struct type *type;
    int64_t offset;
    const struct member *bit_field;
};

/* An aggregate, and which of its parts comes next. */
struct level {
    struct place place;
    int64_t next;
};

/* From the object of the nearest braces down to the current part, where braces were left out. */
typedef VEC(struct level) path;

struct flattener {
    struct parser *parser;
    struct initializer *out;
    int64_t end; /* No item starts at or after this byte. */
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
    return type->length >= 0 ? type->length : FARTHEST_BYTE / (element > 0 ? element : 1);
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

static struct place next_place(const struct level *level)
{
    const struct type *type = level->place.type;
    if (has_elements(type))
        return (struct place){type->base, level->place.offset + level->next * type_size(type->base),
                              NULL};
    const struct member *member = type->tag->members.items[level->next];
    return (struct place){member->type, level->place.offset + member->offset,
                          member->is_bit_field ? member : NULL};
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

/* A part that is initialised afresh loses all that it was given before. */
static void forget(struct flattener *flattener, struct place place)
{
    if (place.offset >= flattener->end || place.bit_field)
        return;
    struct initializer *out = flattener->out;
    int64_t end = place.offset + type_size(place.type);
    int kept = 0;
    const struct expr *orphaned = NULL; /* Its first item is gone: the next takes its place. */
    VEC_EACH (item, out->items) {
        if (item->offset >= place.offset && item->offset < end) {
            orphaned = item->is_repeat ? orphaned : item->value;
            continue;
        }
        if (item->value == orphaned) {
            item->is_repeat = false;
            orphaned = NULL;
        }
        out->items.items[kept++] = *item;
    }
    out->items.count = kept;
}

static void add_item(struct flattener *flattener, struct init_item item)
{
    VEC_PUSH(flattener->parser->arena, flattener->out->items, item);
    if (item.offset >= flattener->end)
        flattener->end = item.offset + 1;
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
                                           .value = value});
}

static bool select_member(struct parser *parser, path *path, int name)
{
    for (;;) {
        struct level *level = &VEC_LAST(*path);
        level->next = find_member(level->place.type->tag, parser->tokens[name].text);
        if (level->next < 0) {
            report_no_member(parser, level->place.type, name);
            return false;
        }
        if (level->place.type->tag->members.items[level->next]->name)
            return true;
        VEC_PUSH(parser->arena, *path, (struct level){.place = next_place(level)});
    }
}

/* Of a range, selects the last element. */
static bool designate(struct parser *parser, path *path, const struct designator *designator)
{
    struct level *level = &VEC_LAST(*path);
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
    return true;
}

static bool follow_designators(struct parser *parser, path *path,
                               const struct designator *designator)
{
    for (path->count = 1; designate(parser, path, designator); designator = designator->next) {
        if (!designator->next)
            return true;
        VEC_PUSH(parser->arena, *path, (struct level){.place = next_place(&VEC_LAST(*path))});
    }
    return false;
}

/* Copies the items from `first` on, which fill the last element of each range, to the others. */
static void repeat_over_ranges(struct flattener *flattener, const path *path,
                               const struct designator *designator, int first)
{
    struct initializer *out = flattener->out;
    for (const struct level *level = path->items; designator; designator = designator->next) {
        if (designator->is_member)
            continue;
        while (!has_elements(level->place.type))
            level++;
        int64_t stride = type_size(level++->place.type->base);
        int64_t copies = designator->last - designator->first;
        int count = out->items.count - first;
        if (count && copies > (MOST_ITEMS - out->items.count) / count) {
            error_at(flattener->parser, designator->token,
                     "the range has too many elements: fill the array in a loop");
            return;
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
static bool find_part(struct parser *parser, path *path, const struct written_init *item)
{
    for (;;) {
        struct level *level = &VEC_LAST(*path);
        if (has_next(level)) {
            struct place part = next_place(level);
            if (!item->value || takes_whole(part.type, item->value))
                return true;
            VEC_PUSH(parser->arena, *path, (struct level){.place = part});
            if (type_size(part.type) == 0)
                return false;
        } else if (path->count > 1) {
            path->count--;
            advance(&VEC_LAST(*path));
        } else {
            return false;
        }
    }
}

static void fill_part(struct flattener *flattener, path *path, const struct written_init *item)
{
    struct level *level = &VEC_LAST(*path);
    struct place part = next_place(level);
    if (level->place.type->kind == TYPE_UNION)
        forget(flattener, level->place);
    else if (is_aggregate(part.type))
        forget(flattener, part);

    int first = flattener->out->items.count;
    if (item->value)
        store(flattener, part, item->value);
    else
        fill_braces(flattener, part, item);
    repeat_over_ranges(flattener, path, item->designators, first);
    advance(level);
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

    path path = {0};
    VEC_PUSH(parser->arena, path, (struct level){.place = place});
    int64_t reached = 0;
    VEC_EACH (each, list->items) {
        const struct written_init *item = *each;
        if (item->designators && !follow_designators(parser, &path, item->designators))
            break;
        if (!find_part(parser, &path, item))
            continue;
        if (path.items[0].next >= reached)
            reached = path.items[0].next + 1;
        fill_part(flattener, &path, item);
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
