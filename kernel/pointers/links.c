/* Row tables: a pointer that is read from one of the loop's arrays goes through that array's links.
 *
 * All that one field of one array points to is a linked array (rt/mc_rt.h), so the rows of a
 * `float ***` make a chain of two. A list or a tree would make an endless chain: there the place
 * that is read may lie in several arrays, and it is left for check.c to refuse. */
#include "ir/build.h"
#include "kernel/pointers/edit.h"
#include "kernel/pointers/places.h"
#include "kernel/pointers/steps.h"

static struct row_table *new_row_table(struct resolver *resolver, const struct ir_array *parent,
                                       const struct ir_expr *slot)
{
    struct arena *arena = resolver->arena;
    const struct ir_expr *member = last_member(slot);
    struct row_table *table = NEW(arena, struct row_table);
    struct ir_array *rows = table->rows = NEW(arena, struct ir_array);
    table->field = member ? member->field : NULL;
    rows->parent = parent;
    rows->spelling = arena_format(arena, "%s[]%s%s", array_name(parent), member ? "." : "",
                                  member ? member->field->name : "");
    const char *name =
        arena_format(arena, "%s_%s", parent->var->name, member ? member->field->name : "rows");
    rows->var = ir_new_var(arena, IR_BUFFER, name, slot->type);
    rows->links = ir_new_var(arena, IR_BUFFER, arena_format(arena, "%s_links", name),
                             ir_pointer_to(arena, &ir_i64));
    VEC_PUSH(arena, resolver->loop->arrays, rows);
    VEC_PUSH(arena, resolver->row_tables, table);
    return table;
}

/* The one array that the slot lies in, or null. */
static const struct ir_array *parent_of(struct resolver *resolver, const struct ir_expr *slot)
{
    struct pointee holder = pointee_of_place(resolver, slot);
    if (holder.is_unknown || holder.targets.count != 1)
        return NULL;
    return array_of_var(resolver->loop, holder.targets.items[0]);
}

static struct row_table *known_row_table(struct resolver *resolver, const struct ir_expr *slot)
{
    const struct ir_array *parent = parent_of(resolver, slot);
    const struct ir_expr *member = last_member(slot);
    VEC_EACH (table, resolver->row_tables)
        if ((*table)->rows->parent == parent && (*table)->field == (member ? member->field : NULL))
            return *table;
    return NULL;
}

struct row_table *row_table_of(struct resolver *resolver, const struct ir_expr *slot)
{
    const struct ir_array *parent = parent_of(resolver, slot);
    struct row_table *table = known_row_table(resolver, slot);
    return table || !parent ? table : new_row_table(resolver, parent, slot);
}

/* ---- Rows that were hoisted */

struct restorer {
    struct resolver *resolver;
    bool changed;
};

static const struct ir_expr *note_table(void *context, const struct ir_expr *expr)
{
    if (is_stored_pointer(expr))
        row_table_of(context, expr);
    return expr;
}

static const struct ir_expr *restore_row(void *context, const struct ir_expr *expr)
{
    struct restorer *restorer = context;
    struct resolver *resolver = restorer->resolver;
    const struct ir_array *row =
        expr->kind == IR_VAR ? array_of_var(resolver->loop, expr->var) : NULL;
    if (!row || !row->place || !is_stored_pointer(row->place) ||
        !known_row_table(resolver, row->place))
        return expr;
    restorer->changed = true;
    return row->place;
}

bool restore_hoisted_rows(struct resolver *resolver)
{
    ir_block *body = &resolver->loop->nest.items[0]->body;
    struct restorer restorer = {.resolver = resolver};
    edit_block(&(struct editor){.arena = resolver->arena, .value = note_table, .context = resolver},
               body);
    edit_block(
        &(struct editor){.arena = resolver->arena, .value = restore_row, .context = &restorer},
        body);
    return restorer.changed;
}

/* ---- Linking */

/* In an array of structs, the other members lie between one struct's pointers and the next's. */
static void describe_slots(const struct row_table *table, int64_t pointer_size)
{
    int64_t run = table->field ? table->field->type->size : 0;
    int64_t between_slots = table->slots.modulus, between_runs = table->members.modulus;
    bool has_runs =
        between_slots > 0 && between_slots < run && (between_runs == 0 || between_runs > run);
    const struct pointee *first = has_runs ? &table->members : &table->slots;
    struct ir_array *rows = table->rows;
    rows->slot_stride = first->modulus;
    rows->slot_offset = first->modulus ? first->offset % first->modulus : first->offset;
    rows->more_slots = has_runs ? run / pointer_size - 1 : 0;
}

static const struct ir_expr *link(void *context, const struct ir_expr *expr)
{
    struct resolver *resolver = context;
    struct row_table *table = is_stored_pointer(expr) ? row_table_of(resolver, expr) : NULL;
    if (!table)
        return expr;
    pointee_join(resolver->arena, &table->slots, pointee_of_place(resolver, expr));
    if (last_member(expr))
        pointee_join(resolver->arena, &table->members,
                     pointee_of_place(resolver, last_member(expr)));
    describe_slots(table, expr->type->size);
    return ir_link(resolver->arena, table->rows->var, expr);
}

void link_row_tables(struct resolver *resolver)
{
    struct editor editor = {.arena = resolver->arena, .value = link, .context = resolver};
    edit_block(&editor, &resolver->loop->nest);
}
