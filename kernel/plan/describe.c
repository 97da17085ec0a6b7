#include "kernel/plan/describe.h"

#include "support/text.h"

#include <inttypes.h>

const char *describe_tile(struct arena *arena, const struct tile *tile)
{
    struct text out = {.arena = arena};
    for (int at = tile->dimension_count - 1; at >= 0; at--)
        if (tile->dimensions[at].extent > 1 || (!at && !out.length))
            text_print(&out, "%s%" PRId64, out.length ? " x " : "", tile->dimensions[at].extent);
    bool has_halo = false;
    VEC_EACH (term, tile->terms) {
        if (term->source >= AXES || (term->multiple != 1 && term->multiple != -1))
            continue;
        VEC_EACH (other, tile->terms)
            has_halo |= other != term && other->dimension == term->dimension;
        VEC_EACH (member, tile->members)
            has_halo |= member->shift[term->dimension] != 0;
    }
    return arena_format(arena, "a tile of %s elements of '%s'%s%s", text_string(&out),
                        array_name(tile->array), has_halo ? ", with its halo" : "",
                        tile->innermost && tile->dimensions[0].extent > 1 ? ", transposed" : "");
}

/* "16 x 16", x first. */
static const char *shape(const struct form *form, const int sizes[AXES])
{
    struct text out = {.arena = form->arena};
    for (int axis = 0; axis < AXES && form->axis_level[axis] >= 0; axis++)
        text_print(&out, "%s%d", axis ? " x " : "", sizes[axis]);
    return text_string(&out);
}

const char *summarise_plan(const struct plan *plan)
{
    const struct axis_plan *axes = plan->axes;
    struct text out = {.arena = plan->form->arena};
    if (plan->lanes.count > 1)
        text_print(&out, "%d threads share the inner loop of each iteration", plan->lanes.count);
    else if (plan_copies(plan) > 1)
        text_print(&out, "Each thread does %s iterations",
                   shape(plan->form, (int[]){axes[X].copies, axes[Y].copies, axes[Z].copies}));
    else
        text_print(&out, "One thread for each iteration");
    if (plan->stages.count)
        text_print(&out, ", from tiles in shared memory%s",
                   plan->stages.items[0].product ? ", on the matrix unit" : "");
    if (plan->widens)
        text_print(&out, ", with wide accesses");
    text_print(
        &out, plan->disjoint || plan->is_in_place ? "." : "; it assumes nothing about its arrays.");
    return text_string(&out);
}

static const char *describe_grid(const struct form *form)
{
    struct text out = {.arena = form->arena};
    for (int axis = 0; axis < AXES && form->axis_level[axis] >= 0; axis++)
        text_print(&out, "%s%s along %c", axis ? ", " : "", form_axis_index(form, axis)->name,
                   "xyz"[axis]);
    if (form->grid.levels.count > AXES)
        text_print(&out, ", with %d more folded into z", form->grid.levels.count - AXES);
    return text_string(&out);
}

static const char *describe_block(const struct plan *plan, const struct kernel *kernel)
{
    if (plan->form->loop->has_block_clause)
        return "as the block clause says";
    if (plan->is_tuned)
        return arena_format(plan->form->arena, "%s threads, as the tuning file says",
                            shape(plan->form, kernel->block));
    if (!kernel->block[X])
        return "min(n / 8, 1024) threads, for the n iterations of each launch";
    return arena_format(
        plan->form->arena,
        "%s threads in a fixed shape, which may be fewer than min(n / 8, 1024), never more",
        shape(plan->form, kernel->block));
}

static const char *describe_conditions(const struct plan *plan, const struct kernel *kernel)
{
    if (plan->is_in_place)
        return "when an array is updated in place, element by element, under two names";
    if (!plan->disjoint)
        return "when no kernel above suits";
    return arena_format(plan->form->arena, "when no written array overlaps another%s%s%s%s",
                        kernel->needs_mma ? ", on CUDA from sm_80" : "",
                        plan->widens ? ", rows are aligned to 16 bytes" : "",
                        kernel->suits ? ", the sizes suit it" : "",
                        kernel->min_blocks_per_100_units ? ", and it fills the device" : "");
}

static const char *describe_reduction(const struct plan *plan, int at)
{
    if (plan->form->loop->reductions.items[at].partial)
        return plan->reductions.by_block ? "in registers, then by each block in shared memory"
                                         : "in registers, then by a second kernel";
    switch (plan->reductions.sections[at]) {
    case SECTION_PER_BLOCK:
        return "in a copy for each block, in shared memory";
    case SECTION_PER_THREAD_SHARED:
        return "in a copy for each thread, in shared memory";
    case SECTION_ATOMIC:
        return "by atomic updates of the array";
    default:
        return "in a copy for each thread, so that the order of its terms is fixed";
    }
}

static const char *describe_staging(const struct form *form, const struct stage *stage,
                                    const struct tile *tile)
{
    struct arena *arena = form->arena;
    if (tile->is_table)
        return arena_format(arena,
                            "in constant memory, while the host's copy is current: %" PRId64
                            " elements of '%s'",
                            tile->volume, array_name(tile->array));
    if (!tile_term_of(tile, CHUNKED) || constant_trips(form, stage->loop) == stage->chunk)
        return arena_format(arena, "staged: %s, whole", describe_tile(arena, tile));
    return arena_format(arena, "staged: %s, swapped in chunks of %d iterations of '%s'%s",
                        describe_tile(arena, tile), stage->chunk, stage->loop->var->name,
                        stage->buffers > 1 ? ", loaded ahead" : "");
}

void describe_kernel(const struct plan *plan, struct kernel *kernel)
{
    string_list *lines = &kernel->description;
    const struct form *form = plan->form;
    struct arena *arena = form->arena;
    VEC_PUSH(arena, *lines,
             arena_format(arena, "kernel %s, %s", kernel->name, describe_conditions(plan, kernel)));
    VEC_PUSH(arena, *lines, kernel->summary);
    VEC_PUSH(arena, *lines, arena_format(arena, "grid: %s", describe_grid(form)));
    VEC_PUSH(arena, *lines, arena_format(arena, "block: %s", describe_block(plan, kernel)));
    VEC_EACH (stage, plan->stages)
        VEC_EACH (tile, stage->tiles)
            VEC_PUSH(arena, *lines, describe_staging(form, stage, tile));
    for (int at = 0; at < form->loop->reductions.count; at++)
        VEC_PUSH(arena, *lines,
                 arena_format(arena, "reduced: '%s', %s",
                              array_name(form->loop->reductions.items[at].array),
                              describe_reduction(plan, at)));
    if (kernel_shared_bytes(kernel))
        VEC_PUSH(
            arena, *lines,
            arena_format(arena, "shared memory: %" PRId64 " bytes", kernel_shared_bytes(kernel)));
}
