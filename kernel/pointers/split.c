/* Splitting: a local struct that is small or holds pointers becomes one local for each field.
 *
 * Its pointers are then pointer locals, and its sizes are numbers that analysis can see through.
 * An array of structs becomes one array for each field, and a copy of the whole one of each field.
 * That is sound where no pointer leads into the struct, unless into one of its arrays, which a
 * pointer may not leave. Nested structs take further rounds. */
#include "ir/build.h"
#include "ir/rewrite.h"
#include "ir/walk.h"
#include "kernel/pointers/edit.h"
#include "kernel/pointers/places.h"
#include "kernel/pointers/steps.h"

struct splitter {
    struct resolver *resolver;
    struct arena *arena;
    struct table fields; /* From a local that is split to an array of its fields' locals. */
    bool did_split;
};

/* ---- Choosing */

static bool keep_whole_if_addressed(const struct ir_expr *expr, void *context)
{
    struct splitter *splitter = context;
    if (expr->kind != IR_ADDRESS)
        return false;
    const struct ir_expr *place = expr->operands[0];
    const struct ir_var *var = ir_place_var(place);
    bool stays_in_member_array = place->kind == IR_INDEX && last_member(place);
    if (var && !stays_in_member_array)
        table_put(splitter->arena, &splitter->fields, var, NULL);
    return false;
}

/* A few numbers, such as a point: apart, they can be seen through, staged and summed. */
static bool is_small_record(const struct ir_type *type)
{
    enum { MAX_SMALL_BYTES = 128 };
    if (type->kind != IR_RECORD || type->size > MAX_SMALL_BYTES || type->is_union)
        return false;
    VEC_EACH (field, type->fields)
        if (!ir_is_number(field->type) && !is_small_record(field->type))
            return false;
    return true;
}

static bool choose_locals(struct ir_stmt *stmt, void *context)
{
    struct splitter *splitter = context;
    struct arena *arena = splitter->arena;
    const struct ir_type *record =
        stmt->kind == IR_DECLARE ? ir_innermost_element(stmt->var->type) : NULL;
    if (record && record->kind == IR_RECORD && !record->is_union && !record->has_bit_fields &&
        (ir_holds_pointer(record) || is_small_record(stmt->var->type))) {
        struct ir_var **fields = NEW_ARRAY(arena, struct ir_var *, record->fields.count);
        for (int i = 0; i < record->fields.count; i++) {
            const struct ir_field *field = &record->fields.items[i];
            fields[i] = ir_new_var(arena, IR_LOCAL,
                                   arena_format(arena, "%s_%s", stmt->var->name, field->name),
                                   with_element(arena, stmt->var->type, field->type));
            table_put(arena, &splitter->resolver->removable, fields[i], fields[i]);
        }
        table_put(arena, &splitter->fields, stmt->var, fields);
    }
    return ir_any_own_expr(stmt, keep_whole_if_addressed, splitter);
}

/* ---- Editing */

/* The locals of the fields, if the expression is a split local or an element of one. */
static struct ir_var *const *fields_of(const struct splitter *splitter, const struct ir_expr *expr)
{
    const struct ir_var *var = ir_is_place(expr) && !last_member(expr) ? ir_place_var(expr) : NULL;
    return var ? table_get(&splitter->fields, var) : NULL;
}

static bool is_split_record(const struct ir_expr *expr, void *context)
{
    return expr->type->kind == IR_RECORD && fields_of(context, expr);
}

static const struct ir_expr *field_of(const struct splitter *splitter, const struct ir_expr *record,
                                      const struct ir_field *field)
{
    if (record->kind == IR_SELECT)
        return ir_select(splitter->arena, record->operands[0],
                         field_of(splitter, record->operands[1], field),
                         field_of(splitter, record->operands[2], field));
    struct ir_var *const *fields = fields_of(splitter, record);
    if (fields)
        return same_element_of(splitter->arena, record, fields[field - record->type->fields.items]);
    return ir_located(splitter->arena, ir_member(splitter->arena, record, field), record->loc);
}

static const struct ir_expr *name_field(void *context, const struct ir_expr *place)
{
    if (place->kind != IR_MEMBER || !ir_any_expr(place->operands[0], is_split_record, context))
        return place;
    return field_of(context, place->operands[0], place->field);
}

static const struct ir_expr *element_of(struct arena *arena, const struct ir_expr *array,
                                        const struct ir_expr *index)
{
    if (array->kind != IR_SELECT)
        return ir_index(arena, array, index);
    return ir_select(arena, array->operands[0], element_of(arena, array->operands[1], index),
                     element_of(arena, array->operands[2], index));
}

static void copy_field(struct arena *arena, ir_block *out, const struct ir_expr *to,
                       const struct ir_expr *from)
{
    if (to->type->kind != IR_ARRAY) {
        ir_assign(arena, out, to, from);
        return;
    }
    struct ir_stmt *each =
        ir_for(arena, out, "k", ir_int(arena, &ir_i32, 0), ir_int(arena, &ir_i32, to->type->length),
               ir_int(arena, &ir_i32, 1));
    const struct ir_expr *index = ir_use(arena, each->var);
    copy_field(arena, &each->body, ir_index(arena, to, index), element_of(arena, from, index));
}

static bool is_element(const struct ir_expr *expr, void *context)
{
    (void)context;
    return expr->kind == IR_INDEX;
}

/* The same place, which stays where it is while its fields are set, even in `a[a[0].next] = b`. */
static const struct ir_expr *fixed_target(struct arena *arena, ir_block *out,
                                          const struct ir_expr *place)
{
    if (ir_place_pointer(place))
        return ir_index(arena, ir_define(arena, out, "to", ir_address(arena, place)),
                        ir_int(arena, &ir_i32, 0));
    if (place->kind == IR_VAR)
        return place;
    const struct ir_expr *operands[] = {fixed_target(arena, out, place->operands[0]),
                                        place->operands[1]};
    if (ir_any_expr(operands[1], is_element, NULL))
        operands[1] = ir_define(arena, out, "at", operands[1]);
    return ir_rebuild(arena, place, operands);
}

/* Reads every field before it sets any, where setting one might change what is read or set. */
static void copy_record(struct splitter *splitter, ir_block *out, const struct ir_expr *to,
                        const struct ir_expr *from, bool may_interfere)
{
    struct arena *arena = splitter->arena;
    ir_block stores = {0};
    to = fixed_target(arena, out, to);
    VEC_EACH (field, to->type->fields) {
        const struct ir_expr *value = field_of(splitter, from, field);
        if (may_interfere) {
            const struct ir_expr *held = ir_declare(arena, out, field->name, field->type);
            table_put(arena, &splitter->resolver->removable, held->var, held->var);
            copy_field(arena, out, held, value);
            value = held;
        }
        copy_field(arena, &stores, field_of(splitter, to, field), value);
    }
    ir_append(arena, out, &stores);
}

static bool reads_fields_of(const struct splitter *splitter, const struct ir_expr *from,
                            const struct ir_expr *to)
{
    struct ir_var *const *fields = fields_of(splitter, to);
    for (int i = 0; fields && i < to->type->fields.count; i++)
        if (ir_mentions(from, fields[i]))
            return true;
    return ir_place_var(to) && ir_mentions(from, ir_place_var(to));
}

static bool split_stmt(void *context, struct ir_stmt *stmt, ir_block *out)
{
    struct splitter *splitter = context;
    struct ir_var *const *fields =
        stmt->kind == IR_DECLARE ? table_get(&splitter->fields, stmt->var) : NULL;
    const struct ir_expr *to = place_set_by(splitter->arena, stmt), *from = stmt->value;
    bool is_copy = to && to->type->kind == IR_RECORD &&
                   (fields_of(splitter, to) || ir_any_expr(from, is_split_record, splitter));
    for (int i = 0; fields && i < ir_innermost_element(stmt->var->type)->fields.count; i++)
        ir_add(splitter->arena, out,
               (struct ir_stmt){.kind = IR_DECLARE, .loc = stmt->loc, .var = fields[i]});
    if (is_copy && stmt->kind == IR_DECLARE && !fields) {
        stmt->value = NULL;
        VEC_PUSH(splitter->arena, *out, stmt);
    }
    if (is_copy)
        copy_record(splitter, out, to, from, reads_fields_of(splitter, from, to));
    splitter->did_split |= fields != NULL;
    return fields || is_copy;
}

/* ---- Tidying */

static bool has_jump_or_label(const ir_block *block)
{
    return ir_has_stmt(block, IR_GOTO) || ir_has_stmt(block, IR_LABEL) ||
           ir_has_stmt(block, IR_CASE);
}

/* Moves each declaration down to the assignment that gives the local its first value to be read,
 * where both are in one block. Analysis sees through a local that is declared with its value. */
static void declare_with_values(struct splitter *splitter, ir_block *block)
{
    ir_block out = {0};
    for (int i = 0; i < block->count; i++) {
        struct ir_stmt *stmt = block->items[i];
        declare_with_values(splitter, &stmt->body);
        declare_with_values(splitter, &stmt->otherwise);
        bool is_ours =
            stmt->kind == IR_DECLARE && table_get(&splitter->resolver->removable, stmt->var);
        if (!is_ours || !ir_declare_at_assignment(block, i, has_jump_or_label))
            VEC_PUSH(splitter->arena, out, stmt);
    }
    *block = out;
}

bool split_local_records(struct resolver *resolver)
{
    struct splitter splitter = {.resolver = resolver, .arena = resolver->arena};
    ir_any_stmt(&resolver->loop->nest, choose_locals, &splitter);
    struct editor editor = {resolver->arena, name_field, NULL, split_stmt, &splitter};
    edit_block(&editor, &resolver->loop->nest);
    if (splitter.did_split)
        declare_with_values(&splitter, &resolver->loop->nest);
    return splitter.did_split;
}
