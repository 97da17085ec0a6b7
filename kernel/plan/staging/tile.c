/* Grouping reads into tiles. Loops that move an access by multiples of one stride share a
 * dimension, which gives a halo; reads that differ by a few such strides share a tile. */
#include "kernel/plan/staging/tile.h"

#include "ir/build.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SHIFT = 32,          /* In strides. Reads that lie further apart get tiles of their own. */
    MAX_GAP = 4,             /* Up to this multiple, loading the gaps too costs no more traffic. */
    TYPICAL_EXTENT = 16,     /* Of an axis or a chunk, which are settled later. */
    MAX_BOUNDED_ARRAYS = 64, /* The runtime can give a kernel the bounds of only the first. */
};

/* As in struct tile_term, or -1 for a loop that stands still throughout a stage. */
static int source_of(const struct form *form, const struct ir_stmt *loop,
                     const struct ir_stmt *chunked, bool is_inside)
{
    for (int axis = 0; axis < AXES; axis++)
        if (form_axis_index(form, axis) == loop->var)
            return axis;
    if (loop == chunked)
        return CHUNKED;
    return is_inside ? UNROLLED : -1;
}

static int64_t leading_coefficient(struct poly stride)
{
    return stride.terms.items[0].coefficient;
}

/* Whether `stride` is a whole multiple of `unit`. */
static bool is_multiple(struct arena *arena, struct poly stride, struct poly unit,
                        int64_t *multiple)
{
    VEC_EACH (term, stride.terms) {
        *multiple = term->coefficient / leading_coefficient(unit);
        if (poly_equal(stride, poly_scale(arena, unit, *multiple)))
            return true;
    }
    return false;
}

/* Puts the term in a dimension whose stride divides its own, or else in a new one. */
static bool place_term(struct arena *arena, struct tile *tile, struct tile_term *term,
                       struct poly stride)
{
    for (term->dimension = tile->dimension_count - 1; term->dimension >= 0; term->dimension--) {
        struct tile_dimension *dimension = &tile->dimensions[term->dimension];
        if (is_multiple(arena, stride, dimension->stride, &term->multiple) &&
            (llabs(term->multiple) <= MAX_GAP || llabs(term->multiple) < dimension->extent)) {
            dimension->extent += llabs(term->multiple) * (term->extent - 1);
            return true;
        }
    }
    if (tile->dimension_count == MAX_TILE_DIMENSIONS ||
        !poly_divide(arena, stride, tile->type->size, &(struct poly){0}))
        return false;
    term->dimension = tile->dimension_count++;
    term->multiple = leading_coefficient(stride) < 0 ? -1 : 1;
    tile->dimensions[term->dimension] = (struct tile_dimension){
        .stride = poly_scale(arena, stride, term->multiple), .extent = term->extent};
    return true;
}

/* One access taken apart: its moving loops, smallest stride first, and what does not move. */
struct reference {
    VEC(struct tile_term) terms;
    VEC(struct poly) strides;
    struct poly rest;
};

static void insert_term(struct arena *arena, struct reference *reference, struct tile_term term,
                        struct poly stride)
{
    VEC_PUSH(arena, reference->terms, term);
    VEC_PUSH(arena, reference->strides, stride);
    int at = reference->terms.count - 1;
    for (; at > 0 && llabs(leading_coefficient(reference->strides.items[at - 1])) >
                         llabs(leading_coefficient(stride));
         at--) {
        reference->terms.items[at] = reference->terms.items[at - 1];
        reference->strides.items[at] = reference->strides.items[at - 1];
    }
    reference->terms.items[at] = term;
    reference->strides.items[at] = stride;
}

static bool is_same_for_block(const struct form *form, const struct access *access,
                              struct poly rest)
{
    VEC_EACH (loop, access->loops)
        rest = poly_substitute(form->arena, rest, (*loop)->var, (struct poly){0});
    return poly_is_invariant(rest);
}

static bool take_apart(const struct form *form, const struct access *access,
                       const struct ir_stmt *chunked, struct reference *reference)
{
    struct arena *arena = form->arena;
    *reference = (struct reference){.rest = access->offset};
    bool is_inside = false;
    for (int depth = 0; depth < access->loops.count; depth++) {
        const struct ir_stmt *loop = access->loops.items[depth];
        is_inside |= !chunked && depth >= form->grid.levels.count;
        const int source = source_of(form, loop, chunked, is_inside);
        is_inside |= loop == chunked;
        struct poly stride;
        if (!stride_along(form, access, loop, &stride))
            return false;
        if (source < 0 || !stride.terms.count)
            continue;
        if (source == UNROLLED && !is_invariant(see_through(form->accesses, loop->value)))
            return false;
        const int64_t extent = source == UNROLLED ? constant_trips(form, loop) : TYPICAL_EXTENT;
        if (extent <= 0)
            return false;
        insert_term(arena, reference,
                    (struct tile_term){.loop = loop, .source = source, .extent = extent}, stride);
        const struct poly first =
            source == UNROLLED ? poly_of(form->accesses, loop->value, NULL) : (struct poly){0};
        reference->rest = poly_substitute(arena, reference->rest, loop->var, first);
    }
    return is_same_for_block(form, access, reference->rest);
}

static bool same_terms(const struct reference *a, const struct reference *b)
{
    if (a->terms.count != b->terms.count)
        return false;
    for (int at = 0; at < a->terms.count; at++)
        if (a->terms.items[at].loop != b->terms.items[at].loop ||
            !poly_equal(a->strides.items[at], b->strides.items[at]))
            return false;
    return true;
}

/* Writes a distance in bytes as steps along the tile's dimensions: symbolic strides first. */
static bool find_shift(struct arena *arena, const struct tile *tile, struct poly distance,
                       struct tile_member *member)
{
    for (int constants = 0; constants < 2; constants++) {
        for (int at = tile->dimension_count - 1; at >= 0; at--) {
            const struct poly stride = tile->dimensions[at].stride;
            if (poly_is_constant(stride, NULL) != constants)
                continue;
            const int64_t unit = leading_coefficient(stride),
                          wanted = poly_coefficient(distance, stride.terms.items[0].atoms);
            /* The row above, one to the right, is nearly a whole row away. */
            const int64_t slack = constants && unit > 2 * (int64_t)MAX_SHIFT ? unit / 2 : 0;
            member->shift[at] = (wanted + (wanted < 0 ? -slack : slack)) / unit;
            if (llabs(member->shift[at]) > MAX_SHIFT)
                return false;
            distance = poly_sub(arena, distance, poly_scale(arena, stride, member->shift[at]));
        }
    }
    return !distance.terms.count;
}

static bool start_tile(const struct form *form, const struct access *access,
                       const struct reference *reference, struct tile *tile)
{
    struct arena *arena = form->arena;
    *tile = (struct tile){.array = access->array,
                          .type = access->place->type,
                          .dimension_count = 1,
                          .is_exact = !form->past_lead && !form->border,
                          .assumes = ir_int(arena, &ir_bool, true)};
    tile->dimensions[0] =
        (struct tile_dimension){.stride = poly_constant(arena, access->size), .extent = 1};
    for (int at = 0; at < reference->terms.count; at++) {
        struct tile_term term = reference->terms.items[at];
        if (!place_term(arena, tile, &term, reference->strides.items[at]))
            return false;
        VEC_PUSH(arena, tile->terms, term);
    }
    return poly_divide(arena, access->offset, access->size, &(struct poly){0});
}

static void add_member(const struct form *form, struct tile *tile, struct tile_member member)
{
    VEC_EACH (other, tile->members)
        member.is_repeat |= !memcmp(other->shift, member.shift, sizeof member.shift);
    VEC_PUSH(form->arena, tile->members, member);
    tile->assumes = ir_binary(form->arena, IR_AND, tile->assumes, never_wraps(form, member.access));
    int shifted = 0;
    for (int at = 0; at < tile->dimension_count; at++) {
        bool differs = false;
        VEC_EACH (other, tile->members)
            differs |= other->shift[at] != 0;
        shifted += differs;
    }
    tile->is_exact &= shifted < 2 && is_unconditional(member.access);
    VEC_EACH (loop, member.access->loops) /* An empty loop reads nothing. */
        tile->is_exact &= constant_trips(form, *loop) != 0;
}

const char *why_untiled(const struct form *form, const struct access *access)
{
    struct poly stride;
    if (array_is_written(form->accesses, access->array) || access->is_atomic)
        return "the loop writes it";
    if (access->row)
        return "it is reached through a table of pointers";
    if (access->place->type->kind == IR_POINTER)
        return "it holds pointers";
    if (!ir_is_number(access->place->type))
        return "whole structs are read from it";
    if (index_of_array(form->loop, access->array) >= MAX_BOUNDED_ARRAYS)
        return "the loop has too many arrays";
    if (is_packed(access))
        return "it is packed";
    VEC_EACH (loop, access->loops)
        if (!stride_along(form, access, *loop, &stride))
            return "its subscript is not linear in the loops' indices";
    if (!is_same_for_block(form, access, access->offset) || !never_wraps(form, access))
        return "its subscript depends on data";
    return NULL;
}

tile_list find_tiles(const struct form *form, const struct ir_stmt *chunked, const ir_block *body)
{
    struct arena *arena = form->arena;
    tile_list tiles = {0};
    struct reference *firsts = NEW_ARRAY(arena, struct reference, form->accesses->list.count);
    VEC_EACH (access, form->accesses->list) {
        struct reference reference;
        if (!block_holds(body, access) || why_untiled(form, access) ||
            !take_apart(form, access, chunked, &reference))
            continue;
        struct tile_member member = {.access = access};
        int at = 0;
        for (; at < tiles.count; at++) {
            const struct tile *tile = &tiles.items[at];
            if (tile->array == access->array && ir_same_type(tile->type, access->place->type) &&
                same_terms(&firsts[at], &reference) &&
                find_shift(arena, tile, poly_sub(arena, reference.rest, firsts[at].rest), &member))
                break;
        }
        if (at == tiles.count) {
            struct tile tile;
            if (!start_tile(form, access, &reference, &tile))
                continue;
            VEC_PUSH(arena, tiles, tile);
            firsts[at] = reference;
            member = (struct tile_member){.access = access};
        }
        add_member(form, &tiles.items[at], member);
    }
    return tiles;
}

const struct tile_term *tile_term_of(const struct tile *tile, int source)
{
    VEC_EACH (term, tile->terms)
        if (term->source == source)
            return term;
    return NULL;
}

int64_t tile_elements(const struct tile *tile)
{
    int64_t elements = 1;
    for (int at = 0; at < tile->dimension_count; at++)
        elements *= tile->dimensions[at].extent;
    return elements;
}
