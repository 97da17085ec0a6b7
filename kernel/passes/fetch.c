/* Copying a tile into shared memory. Neighbouring threads take neighbouring addresses, however the
 * tile is laid out. A tile that lies wholly in the grid is copied without tests. One at the edge
 * takes only what iterations that exist would read; and where the loop's own tests might keep it
 * from some of that, only what lies in the array's buffer. */
#include "ir/intrinsic.h"
#include "kernel/explain.h"
#include "kernel/passes/builder.h"

struct fetch {
    struct builder *builder;
    const struct tile *tile;
    const struct ir_expr *buffer, *start, *trips;
    const struct ir_expr *corner; /* Of the tile, in elements from the array's pointer. */
    const struct ir_expr *strides[MAX_TILE_DIMENSIONS];
};

/* The iterations of a term's loop that exist from the tile's first on; null if all do. */
static const struct ir_expr *remaining(const struct fetch *fetch, const struct tile_term *term)
{
    const struct builder *builder = fetch->builder;
    if (term->source == UNROLLED || term->extent == 1)
        return NULL;
    if (term->source == CHUNKED)
        return apply(builder, fetch->trips, IR_SUB, fetch->start);
    return apply(builder, builder->axes[term->source].count, IR_SUB,
                 builder->axes[term->source].origin);
}

static const struct ir_expr *first_index(const struct fetch *fetch, const struct tile_term *term)
{
    struct builder *builder = fetch->builder;
    if (term->source < AXES)
        return level_index(builder, builder->form->axis_level[term->source],
                           builder->axes[term->source].origin);
    const struct ir_expr *first = in_thread(builder, term->loop->value);
    if (term->source == UNROLLED)
        return first;
    return index_after(builder->arena, first, fetch->start,
                       in_thread(builder, signed_step(builder->form->accesses, term->loop)));
}

static const struct ir_expr *in_elements(const struct fetch *fetch, struct poly bytes)
{
    poly_divide(fetch->builder->arena, bytes, fetch->tile->type->size, &bytes);
    return poly_expr(fetch->builder->arena, bytes, &ir_i64);
}

static void find_corner(struct fetch *fetch, ir_block *out)
{
    struct builder *builder = fetch->builder;
    struct arena *arena = builder->arena;
    const struct tile *tile = fetch->tile;
    struct poly bytes = tile->members.items[0].access->offset;
    for (int at = 0; at < tile->dimension_count; at++) {
        bytes = poly_add(arena, bytes,
                         poly_scale(arena, tile->dimensions[at].stride, tile->dimensions[at].low));
        fetch->strides[at] = in_elements(fetch, tile->dimensions[at].stride);
    }
    struct copy *block = new_copy(builder, NULL);
    VEC_EACH (term, tile->terms)
        ir_replace(&block->rewrite, term->loop->var, first_index(fetch, term));
    fetch->corner = named(builder, out, arena_format(arena, "%s_corner", tile->array->var->name),
                          in_copy(block, in_elements(fetch, bytes)));
}

static const struct ir_expr *in_buffer(const struct fetch *fetch, const struct ir_expr *lowest,
                                       const struct ir_expr *highest)
{
    const struct builder *builder = fetch->builder;
    const int64_t size = fetch->tile->type->size;
    VEC_EACH (bounds, builder->kernel->bounds) {
        if (bounds->array != fetch->tile->array || fetch->tile->is_exact)
            continue;
        const struct ir_expr *end =
            apply_int(builder, apply_int(builder, highest, IR_ADD, 1), IR_MUL, size);
        return apply(builder,
                     apply(builder, apply_int(builder, lowest, IR_MUL, size), IR_GE,
                           ir_use(builder->arena, bounds->low)),
                     IR_AND, apply(builder, end, IR_LE, ir_use(builder->arena, bounds->high)));
    }
    return ir_int(builder->arena, &ir_bool, true);
}

static const struct ir_expr *is_whole(const struct fetch *fetch)
{
    const struct builder *builder = fetch->builder;
    const struct tile *tile = fetch->tile;
    const struct ir_expr *whole = ir_int(builder->arena, &ir_bool, true), *lowest = fetch->corner,
                         *highest = fetch->corner;
    VEC_EACH (term, tile->terms)
        if (remaining(fetch, term))
            whole = apply(builder, whole, IR_AND,
                          apply_int(builder, remaining(fetch, term), IR_GE, term->extent));
    for (int at = 0; at < tile->dimension_count; at++) {
        const struct ir_expr *reach =
            apply_int(builder, fetch->strides[at], IR_MUL, tile->dimensions[at].extent - 1);
        lowest = apply(builder, lowest, IR_ADD, apply_int(builder, reach, IR_MIN, 0));
        highest = apply(builder, highest, IR_ADD, apply_int(builder, reach, IR_MAX, 0));
    }
    return apply(builder, whole, IR_AND, in_buffer(fetch, lowest, highest));
}

/* Splits a row's number into the coordinates of all dimensions but the first. */
static void split_row(const struct fetch *fetch, ir_block *out, const struct ir_expr *row,
                      const struct ir_expr **coordinates)
{
    const struct builder *builder = fetch->builder;
    const struct tile *tile = fetch->tile;
    int64_t rows = tile_elements(tile) / tile->dimensions[0].extent;
    for (int at = 1; at < tile->dimension_count; at++) {
        const int64_t extent = tile->dimensions[at].extent;
        const bool is_last = rows == extent && extent > 1;
        coordinates[at] = named(builder, out, at == 1 ? "row" : "plane",
                                is_last ? row : apply_int(builder, row, IR_MOD, extent));
        row = apply_int(builder, row, IR_DIV, extent);
        rows /= extent;
    }
}

static const struct ir_expr *source_element(const struct fetch *fetch,
                                            const struct ir_expr *const *coordinates)
{
    const struct builder *builder = fetch->builder;
    const struct ir_expr *element = fetch->corner;
    for (int at = fetch->tile->dimension_count - 1; at >= 0; at--)
        element =
            apply(builder, element, IR_ADD,
                  apply(builder, as_long(builder, coordinates[at]), IR_MUL, fetch->strides[at]));
    return element;
}

static void copy_elements(const struct fetch *fetch, ir_block *out,
                          const struct ir_expr *const *coordinates, const struct ir_expr *element,
                          int width)
{
    const struct builder *builder = fetch->builder;
    struct arena *arena = builder->arena;
    const struct tile *tile = fetch->tile;
    const struct ir_expr *place = number(builder, 0);
    for (int at = tile->dimension_count - 1; at >= 0; at--)
        place = apply(builder, place, IR_ADD,
                      apply_int(builder, coordinates[at], IR_MUL, tile->dimensions[at].pitch));
    const struct ir_expr *to = ir_index(arena, fetch->buffer, place);
    const struct ir_expr *from = ir_index(
        arena, ir_cast(arena, ir_pointer_to(arena, tile->type), ir_use(arena, tile->array->var)),
        element);
    const int64_t bytes = width * tile->type->size;
    if (bytes < 4)
        ir_assign(arena, out, to, from);
    else
        add_effect(builder, out, IR_COPY_ASYNC, 3,
                   (const struct ir_expr *[]){ir_address(arena, to), ir_address(arena, from),
                                              number(builder, bytes)});
}

static void fetch_whole(const struct fetch *fetch, ir_block *out)
{
    struct builder *builder = fetch->builder;
    const struct tile *tile = fetch->tile;
    const int64_t threads = plan_threads(&builder->plan);
    const int64_t pieces = tile_elements(tile) / tile->width,
                  row_pieces = tile->dimensions[0].extent / tile->width;
    const struct ir_expr *pass, *coordinates[MAX_TILE_DIMENSIONS];
    out = repeat(builder, out, "pass", (pieces + threads - 1) / threads, &pass);
    const struct ir_expr *piece =
        apply(builder, builder->thread, IR_ADD, apply_int(builder, pass, IR_MUL, threads));
    if (pieces % threads)
        out = only_if(builder, out, apply_int(builder, piece, IR_LT, pieces));
    const struct ir_expr *column =
        row_pieces == pieces ? piece : apply_int(builder, piece, IR_MOD, row_pieces);
    const struct ir_expr *row = apply_int(builder, piece, IR_DIV, row_pieces);
    if (threads % row_pieces == 0 && row_pieces < pieces) { /* Then a thread keeps its column. */
        column = apply_int(builder, builder->thread, IR_MOD, row_pieces);
        row = apply(builder, apply_int(builder, builder->thread, IR_DIV, row_pieces), IR_ADD,
                    apply_int(builder, pass, IR_MUL, threads / row_pieces));
    }
    coordinates[0] = named(builder, out, "column", apply_int(builder, column, IR_MUL, tile->width));
    split_row(fetch, out, row, coordinates);
    copy_elements(fetch, out, coordinates, source_element(fetch, coordinates), tile->width);
}

/* Each iteration that does not exist takes places off one end of its dimension. */
static const struct ir_expr *is_read(const struct fetch *fetch, int dimension,
                                     const struct ir_expr *coordinate)
{
    const struct builder *builder = fetch->builder;
    const struct ir_expr *extent = number(builder, fetch->tile->dimensions[dimension].extent);
    const struct ir_expr *low = number(builder, 0), *end = extent,
                         *inside = ir_int(builder->arena, &ir_bool, true);
    VEC_EACH (term, fetch->tile->terms) {
        if (term->dimension != dimension || !remaining(fetch, term))
            continue;
        const struct ir_expr *missing = apply_int(
            builder, apply(builder, number(builder, term->extent), IR_SUB, remaining(fetch, term)),
            IR_MAX, 0);
        if (term->multiple < 0)
            low = apply(builder, low, IR_ADD, apply_int(builder, missing, IR_MUL, -term->multiple));
        else
            end = apply(builder, end, IR_SUB, apply_int(builder, missing, IR_MUL, term->multiple));
    }
    if (!ir_is_int(low, 0))
        inside = apply(builder, coordinate, IR_GE, low);
    return end == extent ? inside
                         : apply(builder, inside, IR_AND, apply(builder, coordinate, IR_LT, end));
}

static void fetch_edge(const struct fetch *fetch, ir_block *out)
{
    struct builder *builder = fetch->builder;
    struct arena *arena = builder->arena;
    const struct tile *tile = fetch->tile;
    const int64_t elements = tile_elements(tile), columns = tile->dimensions[0].extent;
    struct ir_stmt *each =
        ir_for(arena, out, "piece", builder->thread, number(builder, elements), builder->threads);
    const struct ir_expr *piece = ir_use(arena, each->var), *coordinates[MAX_TILE_DIMENSIONS];
    each->unroll = 1;
    out = &each->body;
    coordinates[0] =
        named(builder, out, "column",
              columns == elements ? piece : apply_int(builder, piece, IR_MOD, columns));
    split_row(fetch, out, apply_int(builder, piece, IR_DIV, columns), coordinates);
    const struct ir_expr *element =
        named(builder, out, "element", source_element(fetch, coordinates));
    const struct ir_expr *is_wanted = ir_int(arena, &ir_bool, true);
    for (int at = tile->dimension_count - 1; at >= 0; at--)
        is_wanted = apply(builder, is_wanted, IR_AND, is_read(fetch, at, coordinates[at]));
    is_wanted = apply(builder, is_wanted, IR_AND, in_buffer(fetch, element, element));
    copy_elements(fetch, only_if(builder, out, is_wanted), coordinates, element, 1);
}

void fetch_tile(struct builder *builder, ir_block *out, const struct tile *tile,
                const struct ir_expr *buffer, const struct ir_expr *start,
                const struct ir_expr *trips)
{
    struct fetch fetch = {
        .builder = builder, .tile = tile, .buffer = buffer, .start = start, .trips = trips};
    ir_comment(builder->arena, out, "Load %s.", describe_tile(builder->arena, tile));
    find_corner(&fetch, out);
    const struct ir_expr *whole = is_whole(&fetch);
    fetch_whole(&fetch, only_if(builder, out, whole));
    if (!ir_is_int(whole, true))
        fetch_edge(&fetch, &VEC_LAST(*out)->otherwise);
}
