/* What a launch says of memory: its arrays, what the host has read for it, and its footprint. */
#include "analysis/dependence.h"
#include "analysis/footprint.h"
#include "analysis/footprint/formula.h"
#include "analysis/nest.h"
#include "codegen/host/launch/site.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <string.h>

static void add_pitch_fields(struct site *site, const struct ir_array *array, struct fields *fields)
{
    VEC_EACH (pitch, site->compiled->pitches) {
        if (pitch->array != array)
            continue;
        add_field(fields, "pitch", host_expr(site, pitch->bytes));
        add_field(fields, "first_column", host_expr(site, pitch->first_column));
        add_number(fields, "pitch_value", pitch->value);
    }
}

static void add_formula(struct site *site, const struct ir_array *array, struct fields *fields)
{
    const struct compiled_loop *compiled = site->compiled;
    const formula steps = find_formula(compiled->accesses, &compiled->grid, array);
    if (!steps.count || !compiled->kernels.count)
        return;
    struct fields rows = {.arena = site->arena};
    VEC_EACH (step, steps)
        VEC_PUSH(site->arena, rows.list,
                 arena_format(site->arena, "{%s, %s}", step->operation,
                              step->value ? host_expr(site, step->value) : "0"));
    const char *name =
        arena_format(site->arena, "mc_formula_%d", index_of_array(compiled->loop, array));
    text_line(&site->operands, "const struct mc_step %s[] =", name);
    print_fields(&site->operands, "    ", &rows, ";");
    add_field(fields, "formula", name);
    add_number(fields, "step_count", steps.count);
}

/* The IR flattens a variable-length array, but a message should give all its subscripts. */
static const char *row_bytes_of(const struct site *site, const struct ir_array *array)
{
    string_list sizes = {0};
    VEC_EACH (variable, site->compiled->nest->variables) {
        const char *row = variable->symbol->name;
        const struct type *type = variable->symbol->type->base;
        if (!array->host_text || strcmp(array->host_text, row) != 0)
            continue;
        for (; type && type_has_variable_size(type); type = type->base) {
            row = arena_format(site->arena, "%s[0]", row);
            VEC_PUSH(site->arena, sizes, arena_format(site->arena, "(long)sizeof %s", row));
        }
        break;
    }
    if (sizes.count > 0)
        VEC_PUSH(site->arena, sizes, "0");
    return array_literal(site->arena, "long", sizes);
}

/* An array that the host finds in a struct gets its section from mc_map. */
static bool may_be_hinted(const struct site *site, const struct ir_array *array)
{
    return site->compiled->nest->directive->standard != STANDARD_MC &&
           (array->is_mapped || (array->place && !array->extent_text));
}

static bool has_in_place_kernel(const struct compiled_loop *compiled)
{
    VEC_EACH (kernel, compiled->kernels)
        if ((*kernel)->is_in_place)
            return true;
    return false;
}

static bool mixes_rows(const struct accesses *accesses, const struct ir_array *array)
{
    const struct ir_expr *first = NULL;
    VEC_EACH (access, accesses->list)
        if (access->array == array && access->row) {
            first = first ?: access->row;
            if (!ir_equal(first, access->row))
                return array_is_written(accesses, array);
        }
    return false;
}

static void print_array(struct site *site, const struct ir_array *array)
{
    struct arena *arena = site->arena;
    const struct accesses *accesses = site->compiled->accesses;
    struct fields fields = {.arena = arena};
    const char *flags = with_flag(arena, "", array->is_variable, "MC_ARRAY_VARIABLE");
    flags = with_flag(arena, flags, array_is_unproven(accesses, array), "MC_ARRAY_UNPROVEN");
    if (array->doubt)
        flags = arena_format(arena, "%s | ((%s) ? MC_ARRAY_DOUBTED : 0)", flags,
                             host_expr(site, array->doubt));
    flags = with_flag(arena, flags, array->is_mapped, "MC_ARRAY_MAPPED");
    flags = with_flag(arena, flags, may_be_hinted(site, array), "MC_ARRAY_HINTED");
    flags = with_flag(arena, flags, array->parent != NULL, "MC_ARRAY_LINKED");
    flags = with_flag(arena, flags, mixes_rows(accesses, array), "MC_ARRAY_MIXES_ROWS");
    add_field(&fields, "name", quoted(arena, array_name(array)));
    add_field(&fields, "pointer", array->parent ? NULL : host_var(site, array->var));
    add_field(&fields, "flags", flags);
    add_field(&fields, "extent", array->extent_text);
    add_field(&fields, "extent_bytes", array->extent_bytes_text);
    add_field(&fields, "row_bytes", row_bytes_of(site, array));
    if (site->compiled->kernels.count > 0 && !array->parent)
        add_field(&fields, "merge", merge_of(site, array));
    if (array->parent) {
        add_number(&fields, "parent", index_of_array(site->compiled->loop, array->parent));
        add_number(&fields, "slot_offset", array->slot_offset);
        add_number(&fields, "slot_stride", array->slot_stride);
        add_number(&fields, "more_slots", array->more_slots);
    }
    if (array->overwriter && has_in_place_kernel(site->compiled))
        add_number(&fields, "overwriter",
                   1 + index_of_array(site->compiled->loop, array->overwriter));
    add_pitch_fields(site, array, &fields);
    add_formula(site, array, &fields);
    print_fields(&site->tables, "", &fields, ",");
}

/* ---- Watching what the host has read */

/* By C's aliasing rule (C11 6.5p7), with all integers and pointers of one size taken as alike. */
static bool may_alias(const struct ir_type *written, const struct ir_type *read)
{
    if (!ir_is_number(written) || written->size == 1 || read->size == 1)
        return true;
    return written->size == read->size && (written->kind == IR_FLOAT) == (read->kind == IR_FLOAT);
}

static bool may_point_to_field(const struct ir_expr *expr, void *field)
{
    const struct ir_expr *operand = expr->operands[0];
    if (expr->kind == IR_ADDRESS)
        return operand->kind == IR_MEMBER && operand->field == field;
    return expr->kind == IR_CAST && operand->type->kind == IR_POINTER &&
           !ir_is_number(operand->type->element);
}

/* A pointer into one member of a struct, such as `grid->cells + k`, cannot reach another. */
static bool writes_sibling(const struct ir_loop *loop, const struct access *write,
                           const struct ir_expr *member)
{
    if (!member || member->kind != IR_MEMBER || member->operands[0]->kind != IR_INDEX ||
        member->operands[0]->type->is_union || !ir_is_number(write->place->type) ||
        (write->place->kind == IR_MEMBER && write->place->field == member->field))
        return false;
    const struct ir_expr *record = member->operands[0]->operands[0];
    return ir_is_var(record, write->array->var) &&
           !ir_any_expr_in(&loop->nest, may_point_to_field, (void *)member->field);
}

/* Without a place, the host has read a variable. */
static bool may_be_written(const struct site *site, const struct ir_type *type,
                           const struct ir_expr *place)
{
    const struct compiled_loop *compiled = site->compiled;
    const bool is_variable = !place;
    VEC_EACH (access, compiled->accesses->list) {
        bool is_other_variable = is_variable && array_is_declared(access->array);
        if (access->writes && !is_other_variable && may_alias(access->place->type, type) &&
            !writes_sibling(compiled->loop, access, place))
            return true;
    }
    VEC_EACH (reduction, compiled->loop->reductions)
        if (!is_variable && may_alias(reduction->type, type))
            return true;
    return false;
}

static void watch(struct site *site, const struct ir_var *var, const char *exposed,
                  const struct ir_expr *place)
{
    struct arena *arena = site->arena;
    bool was_read = exposed || (place && ir_is_place(place) && ir_place_pointer(place));
    if (!was_read || !may_be_written(site, var->type, exposed ? NULL : place))
        return;
    const char *address =
        exposed ? arena_format(arena, "&%s", exposed) : host_expr(site, ir_address(arena, place));
    struct fields fields = {.arena = arena};
    add_field(&fields, "name", quoted(arena, var->name));
    add_field(&fields, "pointer", address);
    add_field(&fields, "flags", "MC_ARRAY_WATCHED");
    add_field(&fields, "extent", address);
    add_number(&fields, "extent_bytes", var->type->size);
    print_fields(&site->tables, "", &fields, ",");
}

#define WATCH_EACH(site, list) \
    VEC_EACH (each, list)      \
    watch(site, (*each)->var, (*each)->is_exposed ? (*each)->host_text : NULL, (*each)->place)

/* ---- Map clauses that name a member, such as m->values[0:n] */

static void print_map(struct site *site, const struct clause_item *item)
{
    const char *base = expr_text(site->unit, item->base);
    const char *lower = item->lower ? expr_text(site->unit, item->lower) : "0";
    const char *element = arena_format(site->arena, "(long)sizeof *(%s)", base);
    VEC_EACH (array, site->compiled->loop->arrays)
        if ((*array)->place)
            text_line(&site->tables, "mc_map(&mc_arrays[%d], %s, (%s) * %s, (%s) * %s);",
                      index_of_array(site->compiled->loop, *array), base, lower, element,
                      expr_text(site->unit, item->length), element);
}

/* ---- The footprint */

static const char *flags_of(struct arena *arena, const struct box *box)
{
    const char *flags = with_flag(arena, "", box->reads, "MC_READ");
    flags = with_flag(arena, flags, box->writes, "MC_WRITE");
    flags = with_flag(arena, flags, box->is_atomic, "MC_ATOMIC");
    flags = with_flag(arena, flags, box->is_exact, "MC_EXACT");
    flags = with_flag(arena, flags, box->fills_row, "MC_FILLS_ROW");
    flags = with_flag(arena, flags, !box->offset, "MC_UNBOUNDED");
    flags = with_flag(arena, flags, box->may_wrap, "MC_MAY_WRAP");
    return with_flag(arena, flags, box->low != NULL, "MC_FENCED");
}

static void print_box(struct site *site, const struct box *box)
{
    struct arena *arena = site->arena;
    string_list strides = {0}, inner = {0};
    VEC_EACH (stride, box->level_strides)
        VEC_PUSH(arena, strides, host_expr(site, *stride));
    VEC_EACH (dimension, box->inner) {
        const char *stride = host_expr(site, dimension->stride);
        VEC_PUSH(arena, inner,
                 arena_format(arena, "{%s, %s}", stride, host_expr(site, dimension->count)));
    }
    struct fields fields = {.arena = arena};
    add_field(&fields, "array",
              arena_format(arena, "%d /* %s */", index_of_array(site->compiled->loop, box->array),
                           c_comment_text(arena, array_name(box->array))));
    add_field(&fields, "flags", flags_of(arena, box));
    add_field(&fields, "offset", host_expr(site, box->offset));
    add_field(&fields, "size", host_expr(site, box->size));
    add_field(&fields, "level_strides",
              strides.count > 1 ? name_longs(site, "strides", braced(arena, strides))
                                : array_literal(arena, "long", strides));
    add_field(&fields, "inner", array_literal(arena, "struct mc_extent", inner));
    add_number(&fields, "inner_count", inner.count);
    add_field(&fields, "low", host_expr(site, box->low));
    add_field(&fields, "high", host_expr(site, box->high));
    print_fields(&site->tables, "", &fields, ",");
}

void print_footprint(struct site *site, const struct footprint *footprint)
{
    VEC_EACH (box, footprint->boxes)
        print_box(site, box);
}

void describe_memory(struct site *site)
{
    const struct compiled_loop *compiled = site->compiled;
    const struct ir_loop *loop = compiled->loop;
    if (loop->arrays.count == 0)
        return;
    open_table(site, "struct mc_array", "arrays");
    VEC_EACH (array, loop->arrays)
        print_array(site, *array);
    WATCH_EACH(site, loop->values);
    WATCH_EACH(site, loop->host_values);
    WATCH_EACH(site, loop->arrays);
    WATCH_EACH(site, loop->host_arrays);
    close_table(site, "arrays", "array_count");
    VEC_EACH (map, compiled->nest->maps)
        if (!map->item.symbol && map->item.length)
            print_map(site, &map->item);

    if (compiled->footprint->boxes.count == 0)
        return;
    open_table(site, "const struct mc_access", "accesses");
    print_footprint(site, compiled->footprint);
    close_table(site, "accesses", "access_count");
}
