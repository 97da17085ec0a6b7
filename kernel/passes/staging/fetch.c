#include "kernel/passes/staging/fetch.h"

#include "ir/intrinsic.h"
#include "ir/rewrite.h"
#include "kernel/passes/copy.h"
#include "kernel/passes/frame.h"
#include "kernel/plan/describe.h"

enum { SECTOR_WORDS = SECTOR_BYTES / 4 };

struct fetch {
    struct builder *builder;
    const struct tile *tile;
    const struct ir_expr *buffer, *start, *trips;
    const struct ir_expr *corner; /* Of the tile, in elements from the array's pointer. */
    const struct ir_expr *source; /* Its address. */
    const struct ir_expr *strides[MAX_TILE_DIMENSIONS];
};

/* ---- Where a tile lies */

/* The iterations of an axis or a chunked loop that come before the tile. */
static const struct ir_expr *iterations_before(const struct fetch *fetch,
                                               const struct tile_term *term)
{
    return term->source == CHUNKED ? fetch->start : fetch->builder->axes[term->source].origin;
}

static const struct ir_expr *iterations_left(const struct fetch *fetch,
                                             const struct tile_term *term)
{
    const struct builder *builder = fetch->builder;
    return apply(builder,
                 term->source == CHUNKED ? fetch->trips : builder->axes[term->source].count, IR_SUB,
                 iterations_before(fetch, term));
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

/* Also sets the fetch's strides. */
static const struct ir_expr *corner_of(struct fetch *fetch)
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
    return in_copy(block, in_elements(fetch, bytes));
}

/* Whether the elements from `lowest` to `highest` are on the device. An exact tile's always are. */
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

/* Whether all of the tile can be loaded without further tests. */
static const struct ir_expr *is_whole(const struct fetch *fetch)
{
    const struct builder *builder = fetch->builder;
    const struct tile *tile = fetch->tile;
    const struct ir_expr *whole = ir_int(builder->arena, &ir_bool, true), *lowest = fetch->corner,
                         *highest = fetch->corner;
    const struct tile_term *padded = NULL;
    VEC_EACH (term, tile->terms)
        padded = tile->is_exact && term->dimension == 0 && term->source != UNROLLED ? term : padded;
    VEC_EACH (term, tile->terms) {
        const int64_t needed = term->extent + (term == padded ? tile->padding[1] : 0);
        /* Within the buffer's bounds, a tile is loaded whole unless its chunk is cut short. */
        if (needed > 1 && term->source != UNROLLED && (tile->is_exact || term->source == CHUNKED))
            whole = apply(builder, whole, IR_AND,
                          apply_int(builder, iterations_left(fetch, term), IR_GE, needed));
        if (term == padded && tile->padding[0])
            whole =
                apply(builder, whole, IR_AND,
                      apply_int(builder, iterations_before(fetch, term), IR_GE, tile->padding[0]));
    }
    for (int at = 0; at < tile->dimension_count; at++) {
        const struct ir_expr *reach =
            apply_int(builder, fetch->strides[at], IR_MUL, tile->dimensions[at].extent - 1);
        lowest = apply(builder, lowest, IR_ADD, apply_int(builder, reach, IR_MIN, 0));
        highest = apply(builder, highest, IR_ADD, apply_int(builder, reach, IR_MAX, 0));
    }
    return apply(builder, whole, IR_AND, in_buffer(fetch, lowest, highest));
}

/* ---- Copying it */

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
        coordinates[at] = named(builder, out, at == 1 ? "line" : "plane",
                                is_last ? row : apply_int(builder, row, IR_MOD, extent));
        row = apply_int(builder, row, IR_DIV, extent);
        rows /= extent;
    }
}

/* From the corner. An int saves instructions, and the plan assumes that it is enough. */
static const struct ir_expr *source_element(const struct fetch *fetch,
                                            const struct ir_expr *const *coordinates)
{
    const struct builder *builder = fetch->builder;
    const struct ir_expr *element = number(builder, 0);
    for (int at = fetch->tile->dimension_count - 1; at >= 0; at--)
        element = apply(builder, element, IR_ADD,
                        apply(builder, coordinates[at], IR_MUL, fetch->strides[at]));
    return element;
}

static void copy_elements(const struct fetch *fetch, ir_block *out,
                          const struct ir_expr *const *coordinates, const struct ir_expr *from,
                          int width, bool is_edge)
{
    const struct builder *builder = fetch->builder;
    struct arena *arena = builder->arena;
    const struct tile *tile = fetch->tile;
    const struct ir_expr *place = number(builder, 0);
    for (int at = tile->dimension_count - 1; at >= 0; at--)
        place = apply(builder, place, IR_ADD,
                      apply_int(builder, coordinates[at], IR_MUL, tile->dimensions[at].pitch));
    const struct ir_expr *to = ir_index(arena, fetch->buffer, place);
    const int64_t bytes = width * tile->type->size;
    /* Where nothing is computed meanwhile, unrolled loads of single elements come faster. */
    if (bytes < 4 || (width == 1 && !fetch->start && !is_edge))
        ir_assign(arena, out, to, from);
    else
        add_effect(builder, out, IR_COPY_ASYNC, 3,
                   (const struct ir_expr *[]){ir_address(arena, to), ir_address(arena, from),
                                              number(builder, bytes)});
}

/* Each iteration that does not exist takes places off one end of its dimension. */
static const struct ir_expr *is_read(const struct fetch *fetch, int dimension,
                                     const struct ir_expr *coordinate, bool may_overrun)
{
    const struct builder *builder = fetch->builder;
    const struct ir_expr *extent = number(builder, fetch->tile->dimensions[dimension].extent);
    const int *padding = dimension ? (const int[2]){0} : fetch->tile->padding;
    const struct ir_expr *low = number(builder, padding[0]),
                         *end = apply_int(builder, extent, IR_SUB, padding[1]),
                         *inside = ir_int(builder->arena, &ir_bool, true);
    VEC_EACH (term, fetch->tile->terms) {
        if (term->dimension != dimension || term->source == UNROLLED || term->extent == 1)
            continue;
        const struct ir_expr *missing = apply_int(
            builder,
            apply(builder, number(builder, term->extent), IR_SUB, iterations_left(fetch, term)),
            IR_MAX, 0);
        if (term->multiple < 0)
            low = apply(builder, low, IR_ADD, apply_int(builder, missing, IR_MUL, -term->multiple));
        else
            end = apply(builder, end, IR_SUB, apply_int(builder, missing, IR_MUL, term->multiple));
    }
    if (!ir_is_int(low, 0))
        inside = apply(builder, coordinate, IR_GE, low);
    return ir_equal(end, extent) && !may_overrun
               ? inside
               : apply(builder, inside, IR_AND, apply(builder, coordinate, IR_LT, end));
}

/* The threads that work side by side on one row. */
static int64_t threads_across(const struct fetch *fetch, int width)
{
    const struct tile *tile = fetch->tile;
    const int64_t threads = plan_threads(&fetch->builder->plan),
                  pieces = tile->dimensions[0].extent / width;
    /* Stored down columns with an even pitch, more than a sector of a row would share banks. */
    if (tile->innermost && tile->dimensions[0].pitch % 2 == 0 && pieces % SECTOR_WORDS == 0 &&
        threads >= SECTOR_WORDS)
        return SECTOR_WORDS;
    if (pieces <= threads && threads / pieces * pieces >= threads * 3 / 4)
        return pieces;
    return pieces > threads || threads < WARP_THREADS ? threads : WARP_THREADS;
}

/* A loop over `count` things, `step` at a time, of which this thread takes number `own`. */
static ir_block *share_out(const struct fetch *fetch, ir_block *out, const char *name,
                           const struct ir_expr **own, int64_t count, int64_t step, bool unrolls)
{
    struct builder *builder = fetch->builder;
    if (!unrolls && count > step) {
        struct ir_stmt *each =
            ir_for(builder->arena, out, name, *own, number(builder, count), number(builder, step));
        each->unroll = 1;
        *own = ir_use(builder->arena, each->var);
        return &each->body;
    }
    const struct ir_expr *pass;
    out = repeat(builder, out, arena_format(builder->arena, "%s_pass", name),
                 (count + step - 1) / step, &pass);
    *own = named(builder, out, name,
                 apply(builder, *own, IR_ADD, apply_int(builder, pass, IR_MUL, step)));
    return count % step ? only_if(builder, out, apply_int(builder, *own, IR_LT, count)) : out;
}

/* This thread's part of one row, from `coordinates` on. The row is shared by `across` threads, each
 * of which copies `width` elements at a time. */
static void fetch_row(const struct fetch *fetch, ir_block *out, const struct ir_expr **coordinates,
                      int64_t across, int width, bool is_edge)
{
    struct builder *builder = fetch->builder;
    const struct tile *tile = fetch->tile;
    const int64_t columns = tile->dimensions[0].extent;
    const struct ir_expr *first_column = coordinates[0], *turn;
    const struct ir_expr *element =
        named(builder, out, "element", source_element(fetch, coordinates));
    const int64_t step = across * width, turns = (columns + step - 1) / step;
    const struct ir_expr *from = ir_index(builder->arena, fetch->source, element);
    if (turns > 1)
        from = point_into(builder, out, "from", from, tile->array->var);

    ir_block *each = repeat(builder, out, "turn", turns, &turn);
    if (is_edge && turns > 1)
        VEC_LAST(*out)->unroll = 1;
    const struct ir_expr *further = apply_int(builder, turn, IR_MUL, step);
    coordinates[0] = apply(builder, first_column, IR_ADD, further);
    const struct ir_expr *is_wanted = ir_int(builder->arena, &ir_bool, true);
    if (is_edge) {
        const struct ir_expr *in_array =
            apply(builder, apply(builder, fetch->corner, IR_ADD, element), IR_ADD, further);
        is_wanted = apply(builder, is_read(fetch, 0, coordinates[0], columns % step), IR_AND,
                          in_buffer(fetch, in_array, in_array));
    } else if (columns % step) {
        is_wanted = apply_int(builder, coordinates[0], IR_LT, columns);
    }
    copy_elements(fetch, only_if(builder, each, is_wanted), coordinates,
                  turns > 1 ? ir_index(builder->arena, from, further) : from, width, is_edge);
}

/* A thread keeps its columns from row to row, so that its addresses differ by a stride. */
static void fetch_rows(const struct fetch *fetch, ir_block *out, bool is_edge)
{
    struct builder *builder = fetch->builder;
    const struct tile *tile = fetch->tile;
    const int width = is_edge ? 1 : tile->width;
    const int64_t threads = plan_threads(&builder->plan), across = threads_across(fetch, width),
                  down = threads / across;
    const int64_t rows = tile_elements(tile) / tile->dimensions[0].extent;
    const struct ir_expr *coordinates[MAX_TILE_DIMENSIONS];
    for (int at = 0; at < MAX_TILE_DIMENSIONS; at++)
        coordinates[at] = number(builder, 0);
    const struct ir_expr *row = across == threads
                                    ? number(builder, 0)
                                    : apply_int(builder, builder->thread, IR_DIV, across);
    coordinates[0] = apply_int(
        builder,
        across == threads ? builder->thread : apply_int(builder, builder->thread, IR_MOD, across),
        IR_MUL, width);
    if (across * down < threads && rows >= down)
        out = only_if(builder, out, apply_int(builder, builder->thread, IR_LT, across * down));
    coordinates[0] = named(builder, out, "column", coordinates[0]);
    out = share_out(fetch, out, "row", &row, rows, down, !is_edge);
    split_row(fetch, out, row, coordinates);
    for (int at = 1; is_edge && at < tile->dimension_count; at++)
        out = only_if(builder, out, is_read(fetch, at, coordinates[at], false));
    fetch_row(fetch, out, coordinates, across, width, is_edge);
}

const struct ir_expr *pass_table(struct builder *builder, const struct tile *tile)
{
    struct arena *arena = builder->arena;
    const char *name = arena_format(arena, "%s_table", tile->array->var->name);
    const struct ir_type *elements = ir_array_of(arena, tile->type, tile->volume);
    struct ir_type *record = NEW(arena, struct ir_type);
    *record = (struct ir_type){
        .kind = IR_RECORD, .size = elements->size, .align = elements->align, .name = name};
    VEC_PUSH(arena, record->fields, (struct ir_field){.name = "at", .type = elements});
    struct kernel_table table = {tile->array,
                                 corner_of(&(struct fetch){.builder = builder, .tile = tile}),
                                 ir_new_var(arena, IR_VALUE, name, record)};
    table.offset = apply_int(builder, table.offset, IR_MUL, tile->type->size);
    VEC_PUSH(arena, builder->kernel->tables, table);
    return ir_member(arena, ir_use(arena, table.var), &record->fields.items[0]);
}

void fetch_tile(struct builder *builder, ir_block *out, const struct tile *tile,
                const struct ir_expr *buffer, const struct ir_expr *start,
                const struct ir_expr *trips)
{
    struct fetch fetch = {
        .builder = builder, .tile = tile, .buffer = buffer, .start = start, .trips = trips};
    struct arena *arena = builder->arena;
    const char *name = tile->array->var->name;
    ir_comment(arena, out, "Load %s.", describe_tile(arena, tile));
    fetch.corner = named(builder, out, arena_format(arena, "%s_corner", name), corner_of(&fetch));
    const struct ir_expr *start_of_array =
        ir_address(arena, whole_array(arena, tile->array, tile->type));
    fetch.source = point_into(builder, out, arena_format(arena, "%s_source", name),
                              ir_index(arena, start_of_array, fetch.corner), tile->array->var);
    for (int at = 0; at < tile->dimension_count; at++) {
        const int64_t most = INT32_MAX / MAX_TILE_DIMENSIONS / tile->dimensions[at].extent;
        const struct ir_expr *stride = fetch.strides[at];
        plan_assume(&builder->plan, apply_int(builder, ir_magnitude(arena, stride), IR_LE, most));
    }
    const struct ir_expr *whole = is_whole(&fetch);
    fetch_rows(&fetch, only_if(builder, out, whole), false);
    if (!ir_is_int(whole, true))
        fetch_rows(&fetch, &VEC_LAST(*out)->otherwise, true);
}
