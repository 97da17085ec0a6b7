#include "kernel/form/streaming/pitch.h"

#include "analysis/range.h"
#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/form/queries.h"

#include <inttypes.h>

enum {
    SHORTEST_ROW = 256, /* In bytes. A shorter one is not worth cutting. */
    NEAREST_PLANE = 256 /* In strides. Accesses that lie closer are a stencil's. */
};

/* An access, in elements. Until it has been split, `column` holds its whole subscript. */
struct cell {
    const struct access *access;
    struct poly row, column;
};

struct matrix {
    const struct ir_array *array;
    int64_t element_size;
    struct poly stride;
    VEC(struct cell) cells;
    struct range columns;
};

/* ---- Rows and columns */

/* What the last subscript gives: the place itself, or the struct that it is a member of. */
static const struct ir_expr *element_of(const struct ir_expr *place, int64_t *inset)
{
    for (*inset = 0; place->kind == IR_MEMBER; place = place->operands[0])
        *inset += place->field->offset;
    return place;
}

static bool find_subscript(const struct accesses *accesses, const struct access *access,
                           struct matrix *matrix, struct poly *subscript)
{
    struct arena *arena = accesses->arena;
    int64_t inset;
    const struct ir_type *type = element_of(access->place, &inset)->type;
    if (!access->has_offset || access->row || access->may_wrap || is_packed(access) ||
        !(ir_is_number(type) || type->kind == IR_RECORD) ||
        (matrix->cells.count && type->size != matrix->element_size))
        return false;
    matrix->element_size = type->size;
    return poly_divide(arena, poly_sub(arena, access->offset, poly_constant(arena, inset)),
                       type->size, subscript) &&
           is_stable(accesses, poly_expr(arena, *subscript, &ir_i64));
}

static bool outranks(const struct poly_term *a, const struct poly_term *b)
{
    if (a->atoms.count != b->atoms.count)
        return a->atoms.count > b->atoms.count;
    return imaxabs(a->coefficient) > imaxabs(b->coefficient);
}

static const struct poly_term *leading_term(struct poly value)
{
    const struct poly_term *lead = value.terms.items;
    VEC_EACH (term, value.terms)
        lead = outranks(term, lead) ? term : lead;
    return lead;
}

/* Takes the longest stride of a subscript, if that is longer than the matrix has. */
static void consider_strides(struct arena *arena, struct poly subscript, struct matrix *matrix)
{
    VEC_EACH (term, subscript.terms) {
        struct poly factor, varying;
        split_invariant(arena, term, &factor, &varying);
        if (poly_is_constant(varying, NULL))
            continue;
        const struct poly stride = invariant_multiple(arena, subscript, varying);
        const struct poly_term *lead = leading_term(stride);
        if (!matrix->stride.terms.count || outranks(lead, leading_term(matrix->stride)))
            matrix->stride = poly_scale(arena, stride, lead->coefficient < 0 ? -1 : 1);
    }
}

/* How many whole strides a term holds. A number is rounded, as in a[i + 1][j - 1]. */
static struct poly rows_in(struct arena *arena, struct poly_term term, const struct poly_term *lead)
{
    term.atoms.items =
        arena_copy(arena, term.atoms.items, sizeof *term.atoms.items * (size_t)term.atoms.count);
    VEC_EACH (atom, lead->atoms) {
        int at = 0;
        while (at < term.atoms.count && !ir_equal(term.atoms.items[at], *atom))
            at++;
        if (at == term.atoms.count)
            return (struct poly){0};
        term.atoms.items[at] = term.atoms.items[--term.atoms.count];
    }
    const int64_t rest = term.coefficient % lead->coefficient;
    term.coefficient /= lead->coefficient;
    if (!lead->atoms.count && !term.atoms.count && imaxabs(rest) > lead->coefficient / 2)
        term.coefficient += rest < 0 ? -1 : 1;
    return poly_of_term(arena, term);
}

/* Planes that only their distance tells apart, as in a[i] + a[n + i], are rows too. A distance of a
 * few strides, or a short one, is a stencil's. */
static void consider_planes(struct arena *arena, struct matrix *matrix)
{
    const struct poly stride = matrix->stride;
    bool has_planes = false;
    VEC_EACH (cell, matrix->cells) {
        struct poly distance = poly_sub(arena, cell->column, matrix->cells.items[0].column);
        if (!distance.terms.count || !poly_is_invariant(distance) || !stride.terms.count)
            continue;
        struct poly_term lead = *leading_term(distance);
        lead.coefficient = imaxabs(lead.coefficient);
        const struct poly rows = rows_in(arena, lead, leading_term(stride));
        int64_t count;
        const bool is_near = rows.terms.count
                                 ? poly_is_constant(rows, &count) && count < NEAREST_PLANE
                                 : outranks(leading_term(stride), &lead);
        if (!is_near && (!has_planes || outranks(leading_term(matrix->stride), &lead))) {
            matrix->stride = poly_of_term(arena, lead);
            has_planes = true;
        }
    }
}

/* Whether its columns lie within one pitch, an ir_i64, of each other. */
static const struct ir_expr *columns_fit(struct arena *arena, const struct matrix *matrix,
                                         const struct ir_expr *pitch)
{
    return ir_binary(arena, IR_LT,
                     ir_binary(arena, IR_SUB, matrix->columns.high, matrix->columns.low), pitch);
}

static bool split_cell(const struct accesses *accesses, struct matrix *matrix, struct cell *cell)
{
    struct arena *arena = accesses->arena;
    VEC_EACH (term, cell->column.terms)
        cell->row = poly_add(arena, cell->row, rows_in(arena, *term, leading_term(matrix->stride)));
    cell->column = poly_sub(arena, cell->column, poly_mul(arena, cell->row, matrix->stride));
    struct range own;
    if (!poly_range(accesses, cell->column, &own))
        return false;
    extend_range(arena, &matrix->columns, own);
    return true;
}

static bool find_matrix(const struct accesses *accesses, struct matrix *matrix)
{
    VEC_EACH (reduction, accesses->loop->reductions)
        if (reduction->array == matrix->array)
            return false;
    VEC_EACH (access, accesses->list) {
        struct cell cell = {.access = access};
        if (access->array != matrix->array)
            continue;
        if (!find_subscript(accesses, access, matrix, &cell.column))
            return false;
        consider_strides(accesses->arena, cell.column, matrix);
        VEC_PUSH(accesses->arena, matrix->cells, cell);
    }
    consider_planes(accesses->arena, matrix);
    int64_t elements;
    if (!matrix->cells.count || (poly_is_constant(matrix->stride, &elements) &&
                                 elements <= (SHORTEST_ROW - 1) / matrix->element_size))
        return false;
    VEC_EACH (cell, matrix->cells)
        if (!split_cell(accesses, matrix, cell))
            return false;
    const struct ir_expr *stride = poly_expr(accesses->arena, matrix->stride, &ir_i64);
    return !ir_is_int(columns_fit(accesses->arena, matrix, stride), false);
}

/* ---- Which matrices need a pitch */

typedef VEC(struct matrix) matrix_list;

static bool cuts_all_by_rows(const matrix_list *matrices, const struct grid_level *level)
{
    VEC_EACH (matrix, *matrices)
        VEC_EACH (cell, matrix->cells)
            if (!poly_mentions(cell->row, level->loop->var))
                return false;
    return true;
}

static bool has_cut_columns(const struct accesses *accesses, const struct matrix *matrix)
{
    VEC_EACH (cell, matrix->cells) {
        bool is_cut = false;
        VEC_EACH (loop, cell->access->loops)
            is_cut |= poly_mentions(cell->column, (*loop)->var) && may_be_cut(accesses, *loop);
        if (!is_cut)
            return false;
    }
    return true;
}

/* ---- The new subscripts */

/* Whether the user's own arithmetic shows that the whole subscript fits an int. */
static bool has_int_subscript(const struct accesses *accesses, const struct access *access)
{
    int64_t inset;
    const struct ir_expr *element = see_through(accesses, element_of(access->place, &inset));
    return element->operands[0]->kind == IR_VAR &&
           ir_same_type(element->operands[1]->type, &ir_i32);
}

/* A product of two ints is cheaper on a GPU than one of two longs. */
static const struct ir_type *pitch_type(const struct accesses *accesses,
                                        const struct matrix *matrix)
{
    const struct poly_term *lead = leading_term(matrix->stride);
    const bool is_int = lead->atoms.count ? lead->atoms.count == 1 && lead->coefficient == 1 &&
                                                ir_same_type(lead->atoms.items[0]->type, &ir_i32)
                                          : lead->coefficient <= INT32_MAX;
    bool all_fit = true;
    VEC_EACH (cell, matrix->cells)
        all_fit &= has_int_subscript(accesses, cell->access);
    return all_fit || (is_int && matrix->stride.terms.count == 1) ? &ir_i32 : &ir_i64;
}

static const struct ir_expr *pitched_place(const struct accesses *accesses, const struct cell *cell,
                                           const struct ir_expr *place, const struct ir_expr *pitch)
{
    struct arena *arena = accesses->arena;
    if (place->kind == IR_MEMBER)
        return ir_member(arena, pitched_place(accesses, cell, place->operands[0], pitch),
                         place->field);
    const struct ir_type *type = has_int_subscript(accesses, cell->access) ? &ir_i32 : &ir_i64;
    const struct ir_expr *row_start =
        ir_binary(arena, IR_MUL, poly_expr(arena, cell->row, type), ir_cast(arena, type, pitch));
    return ir_index(arena, whole_array(arena, cell->access->array, place->type)->operands[0],
                    ir_binary(arena, IR_ADD, row_start, poly_expr(arena, cell->column, type)));
}

/* `places` leads from each place of the matrix to its replacement. */
static struct pitch add_pitch(struct ir_loop *loop, const struct accesses *accesses,
                              const struct matrix *matrix, struct table *places)
{
    struct arena *arena = accesses->arena;
    const struct ir_type *type = pitch_type(accesses, matrix);
    struct ir_value *value = NEW(arena, struct ir_value);
    value->var = ir_new_var(arena, IR_VALUE,
                            arena_format(arena, "%s_pitch", matrix->array->var->name), type);
    value->place = ir_cast(arena, type, poly_expr(arena, matrix->stride, &ir_i64));
    VEC_PUSH(arena, loop->values, value);

    const struct ir_expr *pitch = ir_use(arena, value->var), *wide = ir_cast(arena, &ir_i64, pitch);
    VEC_EACH (cell, matrix->cells)
        table_put(arena, places, cell->access->place,
                  pitched_place(accesses, cell, cell->access->place, pitch));
    return (struct pitch){matrix->array, loop->values.count - 1,
                          ir_select(arena, columns_fit(arena, matrix, wide),
                                    ir_binary_int(arena, IR_MUL, wide, matrix->element_size),
                                    ir_int(arena, &ir_i64, 0)),
                          ir_binary_int(arena, IR_MUL, matrix->columns.low, matrix->element_size)};
}

const struct accesses *add_pitches(struct ir_loop *loop, const struct accesses *accesses,
                                   const struct grid *grid, pitch_list *pitches)
{
    struct arena *arena = accesses->arena;
    matrix_list matrices = {0};
    VEC_EACH (array, loop->arrays) {
        struct matrix matrix = {.array = *array};
        if (find_matrix(accesses, &matrix))
            VEC_PUSH(arena, matrices, matrix);
    }
    /* The order of its iterations may decide a result, and only the outermost level keeps that. */
    for (int level = 0; level < (loop->results.count ? 1 : grid->levels.count); level++)
        if (cuts_all_by_rows(&matrices, &grid->levels.items[level]))
            return accesses;

    struct table places = {0};
    VEC_EACH (matrix, matrices)
        if (has_cut_columns(accesses, matrix))
            VEC_PUSH(arena, *pitches, add_pitch(loop, accesses, matrix, &places));
    if (!pitches->count)
        return accesses;
    struct ir_loop *pitched = arena_copy(arena, loop, sizeof *loop);
    pitched->nest = ir_with_places(arena, &loop->nest, &places);
    return find_accesses(arena, pitched);
}
