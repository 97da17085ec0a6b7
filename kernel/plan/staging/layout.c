#include "kernel/plan/staging/layout.h"

#include "ir/build.h"
#include "kernel/plan/alignment.h"
#include "kernel/plan/plan.h"
#include "support/integer.h"

/* OpenCL promises only 1024 bytes for all of a kernel's parameters. */
enum { MAX_TABLE_BYTES = 512 };

static void find_extents(const struct plan *plan, const struct stage *stage, struct tile *tile)
{
    VEC_EACH (term, tile->terms) {
        if (term->source < AXES)
            term->extent = plan_span(plan, term->source);
        else if (term->source == CHUNKED)
            term->extent = stage->chunk;
    }
    for (int at = 0; at < tile->dimension_count; at++) {
        int64_t low = 0, high = 0;
        VEC_EACH (member, tile->members) {
            low = min_of(low, member->shift[at]);
            high = max_of(high, member->shift[at]);
        }
        VEC_EACH (term, tile->terms)
            if (term->dimension == at)
                *(term->multiple < 0 ? &low : &high) += term->multiple * (term->extent - 1);
        tile->dimensions[at].low = low;
        tile->dimensions[at].extent = high - low + 1;
    }
}

static int choose_innermost(const struct plan *plan, const struct stage *stage,
                            const struct tile *tile)
{
    /* The matrix unit reads across rows and along them alike. */
    for (int axis = 0; axis < AXES && !stage->product; axis++) {
        const struct tile_term *term = tile_term_of(tile, axis);
        if (term && term->extent > 1 && (axis == X || plan->axes[axis].run > 1))
            return term->dimension;
    }
    for (int at = 0; at < tile->dimension_count; at++)
        if (tile->dimensions[at].extent > 1)
            return at;
    return 0;
}

/* Has rows start aligned and be whole vectors long, even if that loads a little more. */
static void widen_copies(const struct form *form, struct tile *tile)
{
    struct arena *arena = form->arena;
    struct tile_dimension *row = &tile->dimensions[0];
    const int64_t width = WIDEST_ACCESS / tile->type->size;
    loop_list along_row = {0};
    VEC_EACH (term, tile->terms) {
        if (term->dimension != 0)
            continue;
        if (term->source != UNROLLED && term->multiple * term->extent % width)
            return;
        VEC_PUSH(arena, along_row, term->loop);
    }
    int64_t lag;
    const struct ir_expr *aligned =
        aligned_along(form, tile->members.items[0].access, WIDEST_ACCESS, &along_row, &lag);
    if (!aligned || row->extent < width)
        return;
    const int64_t padding = ((lag / tile->type->size + row->low) % width + width) % width;
    const int64_t extent = round_up(row->extent + padding, width);
    const struct tile_term *along = NULL;
    VEC_EACH (term, tile->terms)
        along = term->dimension == 0 && term->source != UNROLLED ? term : along;
    /* Neighbouring iterations must be there to read the padding. */
    tile->is_exact &= extent == row->extent || (along && along->multiple == 1);
    tile->padding[0] = (int)padding;
    tile->padding[1] = (int)(extent - row->extent - padding);
    row->low -= padding;
    row->extent = extent;
    tile->width = (int)width;
    tile->assumes = ir_binary(arena, IR_AND, tile->assumes, aligned);
}

static int64_t row_pitch(const struct plan *plan, const struct stage *stage,
                         const struct tile *tile)
{
    const int64_t extent = tile->dimensions[tile->innermost].extent;
    const int64_t width = WIDEST_ACCESS / tile->type->size;
    if (stage->product) /* Four rows of four doubles then fall in different banks. */
        return round_up(round_up(extent - 4, 16) + 4, width);
    if (extent < width)
        return extent;
    if (tile->innermost == 0)
        return round_up(extent, width);
    /* A transposed tile is stored down its columns, which an odd pitch spreads over the banks. */
    const bool reads_vectors = plan->axes[X].run > 1 || plan->axes[Y].run > 1;
    return reads_vectors ? (round_up(extent, width) / width | 1) * width : extent | 1;
}

/* Makes the tile a kernel parameter, in the array's own layout, if it is small and all blocks read
 * the whole of it. */
static bool make_table(const struct form *form, struct tile *tile)
{
    struct tile table = *tile;
    table.volume = 1;
    VEC_EACH (term, tile->terms)
        if (term->source != UNROLLED)
            return false;
    for (int level = 0; level < form->grid.levels.count; level++)
        if (poly_mentions(tile->members.items[0].access->offset,
                          form->grid.levels.items[level].loop->var))
            return false;
    for (int at = 0; at < table.dimension_count; at++) {
        struct tile_dimension *dimension = &table.dimensions[at];
        if (!poly_is_constant(dimension->stride, &dimension->pitch) ||
            dimension->pitch > MAX_TABLE_BYTES)
            return false;
        dimension->pitch /= table.type->size;
        table.volume += (dimension->extent - 1) * dimension->pitch;
    }
    /* The host reads it all, so the loop must too. */
    table.is_table = table.volume * table.type->size <= MAX_TABLE_BYTES;
    VEC_EACH (member, tile->members)
        table.is_table &= is_unconditional(member->access) && table.volume <= tile_elements(tile);
    if (table.is_table)
        *tile = table;
    return table.is_table;
}

struct tile sized_tile(const struct plan *plan, const struct stage *stage, const struct tile *tile)
{
    struct tile sized = *tile;
    sized.terms.items = arena_copy(plan->form->arena, tile->terms.items,
                                   sizeof *tile->terms.items * (size_t)tile->terms.count);
    find_extents(plan, stage, &sized);
    if (plan->has_tables && make_table(plan->form, &sized))
        return sized;
    sized.innermost = choose_innermost(plan, stage, &sized);
    sized.width = 1;
    if (plan->widens && sized.innermost == 0)
        widen_copies(plan->form, &sized);
    sized.dimensions[sized.innermost].pitch = 1;
    sized.volume = row_pitch(plan, stage, &sized);
    for (int at = 0; at < sized.dimension_count; at++) {
        if (at != sized.innermost) {
            sized.dimensions[at].pitch = sized.volume;
            sized.volume *= sized.dimensions[at].extent;
        }
    }
    sized.volume = round_up(sized.volume, WIDEST_ACCESS / sized.type->size);
    return sized;
}

struct stage sized_stage(const struct plan *plan, const struct stage *site, int chunk, int buffers)
{
    struct stage stage = {
        .loop = site->loop, .chunk = chunk, .buffers = buffers, .product = site->product};
    VEC_EACH (tile, site->tiles)
        VEC_PUSH(plan->form->arena, stage.tiles, sized_tile(plan, &stage, tile));
    return stage;
}
