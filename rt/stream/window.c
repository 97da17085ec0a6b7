#include "rt/stream/window.h"

#include "rt/queues/copies.h"
#include "rt/support/box.h"

enum {
    CACHE_LINE = 128,
    WIDE_ROW = 2048,           /* It can afford to start each row on the same place in a line. */
    SHORTEST_RUN = 256,        /* Shorter runs move faster with their gaps, */
    SMALLEST_PLANE = 64 << 10, /* and so do many copies that are smaller than this. */
    SPARE_BYTES = 4096
};

#define EACH_TOUCH(i, part, bundles, of)                                   \
    for (int i = 0; i < (part)->launch->access_count; i++)                 \
        if ((bundles)[(part)->launch->accesses[i].array].leader == (of) && \
            !mc_is_empty((part)->touches[i].span))

/* ---- Its shape */

static struct mc_box box_of(const struct mc_job *part, int index)
{
    const struct mc_access *access = &part->launch->accesses[index];
    struct mc_box box;
    mc_box_of_access(&box, part->launch, access, part->regions[access->array].pointer);
    return box;
}

static bool is_worth_copying(const struct mc_box *box)
{
    return box->dimension_count == 0 ||
           (box->size >= SHORTEST_RUN &&
            (box->dimension_count == 1 || box->size * box->dimensions[0].count >= SMALLEST_PLANE));
}

static bool writes_are_exact(const struct mc_job *part, const struct mc_bundle *bundles, int leader)
{
    EACH_TOUCH (i, part, bundles, leader) {
        const struct mc_access *access = &part->launch->accesses[i];
        if (!(access->flags & MC_WRITE))
            continue;
        if (!mc_is_certain(access) || !part->touches[i].has_box)
            return false;
        struct mc_box box = box_of(part, i);
        if (box.is_vague || !(bundles[leader].spares_gaps || is_worth_copying(&box)))
            return false;
    }
    return true;
}

/* False if the access has no box, or runs over the end of a row. */
static bool find_rectangle(const struct mc_window *window, const struct mc_job *part, int index,
                           struct mc_rectangle *found)
{
    *found = (struct mc_rectangle){{0, 1}, part->touches[index].span};
    if (!window->pitch)
        return true;
    struct mc_box box = box_of(part, index);
    if (!part->touches[index].has_box || box.is_vague)
        return false;
    long pitch = window->pitch, row = mc_divide_down(box.hull.low - window->base, pitch);
    long column = box.hull.low - window->base - row * pitch;
    *found = (struct mc_rectangle){{row, row + 1}, {column, column + box.size}};
    for (int d = 0; d < box.dimension_count; d++) {
        long steps = box.dimensions[d].count - 1, stride = box.dimensions[d].stride;
        long across = stride % pitch;
        found->rows.high += stride / pitch * steps;
        if (found->columns.high + across * steps <= pitch) {
            found->columns.high += across * steps;
        } else {
            found->rows.high += steps;
            found->columns.low -= mc_product(pitch - across, steps);
        }
    }
    return mc_covers((struct mc_span){0, pitch}, found->columns);
}

static void include(struct mc_rectangle *rectangle, struct mc_rectangle more)
{
    *rectangle = (struct mc_rectangle){mc_hull(rectangle->rows, more.rows),
                                       mc_hull(rectangle->columns, more.columns)};
}

static bool add_touches(struct mc_window *window, const struct mc_job *part,
                        const struct mc_bundle *bundles, int leader)
{
    EACH_TOUCH (i, part, bundles, leader) {
        unsigned flags = part->launch->accesses[i].flags;
        struct mc_span span = part->touches[i].span;
        struct mc_rectangle own;
        if (!find_rectangle(window, part, i, &own))
            return false;
        include(&window->all, own);
        window->hull = mc_hull(window->hull, span);
        if (!window->is_exact || flags & (MC_READ | MC_ATOMIC))
            include(&window->sent, own);
        if (flags & MC_WRITE) {
            include(&window->written, own);
            window->written_hull = mc_hull(window->written_hull, span);
        }
        window->is_disputed |= flags & MC_ATOMIC;
    }
    return true;
}

long mc_pitch_elements(const struct mc_launch *launch, int array)
{
    const struct mc_value *value = &launch->values[launch->arrays[array].pitch_value];
    return value->size == sizeof(int) ? *(const int *)value->bytes : *(const long *)value->bytes;
}

/* The least that holds the columns, is whole elements, and keeps every row's alignment. */
static long pack(const struct mc_window *window, long element_size)
{
    long width = mc_length(window->all.columns), step = element_size;
    while (step % (width >= WIDE_ROW ? CACHE_LINE : MC_ALIGNMENT))
        step *= 2;
    return window->pitch - (window->pitch - width) / step * step;
}

static long address_at(const struct mc_window *window, long row, long column)
{
    return window->base + row * window->pitch + column;
}

static long offset_at(const struct mc_window *window, long row, long column)
{
    struct mc_rectangle all = window->all;
    return (address_at(window, all.rows.low, all.columns.low) & (MC_ALIGNMENT - 1)) +
           (row - all.rows.low) * window->packed_pitch + (column - all.columns.low);
}

static long offset_of(const struct mc_window *window, long address)
{
    long row = window->pitch ? mc_divide_down(address - window->base, window->pitch) : 0;
    return offset_at(window, row, address - address_at(window, row, 0));
}

static long end_of(const struct mc_window *window)
{
    return offset_at(window, window->all.rows.high - 1, window->all.columns.high);
}

/* With room to spare for a gap after the last row, which saves move_rows a copy. */
static long bytes_for(const struct mc_window *window)
{
    return end_of(window) + mc_min(end_of(window) / 16, SPARE_BYTES);
}

struct mc_window mc_window_of(const struct mc_job *part, const struct mc_bundle *bundles,
                              int leader)
{
    const struct mc_array *array = &part->launch->arrays[leader];
    struct mc_window stretch = {.is_exact = writes_are_exact(part, bundles, leader)};
    stretch.is_disputed = !stretch.is_exact;
    struct mc_window panel = stretch;
    add_touches(&stretch, part, bundles, leader);
    stretch.bytes = bytes_for(&stretch);
    panel.pitch = array->pitch;
    panel.base = part->regions[leader].pointer + array->first_column;
    if (array->pitch <= 0 || bundles[leader].is_shared || mc_is_empty(stretch.hull) ||
        !add_touches(&panel, part, bundles, leader))
        return stretch;
    panel.packed_pitch = pack(&panel, array->pitch / mc_pitch_elements(part->launch, leader));
    panel.bytes = bytes_for(&panel);
    return panel.bytes < stretch.bytes ? panel : stretch;
}

long mc_rectangle_bytes(struct mc_rectangle rectangle)
{
    return mc_length(rectangle.rows) * mc_length(rectangle.columns);
}

bool mc_windows_clash(const struct mc_window *a, const struct mc_window *b)
{
    return (a->is_disputed || b->is_disputed) && mc_meet(a->written_hull, b->written_hull) &&
           (!a->pitch || !b->pitch || mc_meet(a->written.columns, b->written.columns));
}

struct mc_location mc_location_in(const struct mc_window *window, struct mc_buffer *buffer,
                                  long pointer)
{
    if (mc_is_empty(window->hull))
        return (struct mc_location){pointer ? buffer : NULL,
                                    .offset = pointer & (MC_ALIGNMENT - 1)};
    long offset = offset_at(window, 0, pointer - window->base);
    struct mc_span held = {offset_at(window, window->all.rows.low, window->all.columns.low),
                           end_of(window)};
    return (struct mc_location){buffer, offset, .bounds = mc_shift(held, -offset)};
}

/* ---- Its copies */

struct mover {
    const struct mc_window *window;
    const struct mc_buffer *buffer;
    int queue;
    bool goes_home;
    long ticket;
};

static void move_rows(struct mover *mover, long address, long bytes, struct mc_extent rows)
{
    if (bytes <= 0 || rows.count <= 0)
        return;
    long offset = offset_of(mover->window, address);
    struct mc_copy copy = {.memory = mover->buffer->memory,
                           .offset = offset,
                           .bytes = bytes,
                           .rows = rows.count,
                           .host = mc_pointer(address),
                           .queue = mover->queue};
    if (rows.count > 1) {
        copy.host_pitch = rows.stride;
        copy.pitch = offset_of(mover->window, address + rows.stride) - offset;
    }
    if (rows.count > 1 && rows.stride > MC_WIDEST_PITCH) {
        for (long row = 0; row < rows.count; row++)
            move_rows(mover, address + row * rows.stride, bytes, (struct mc_extent){0, 1});
    } else if (offset + rows.count * copy.pitch > mover->buffer->bytes) {
        /* Some drivers want a whole pitch after the last row. */
        move_rows(mover, address, bytes, (struct mc_extent){rows.stride, rows.count - 1});
        move_rows(mover, address + (rows.count - 1) * rows.stride, bytes, (struct mc_extent){0, 1});
    } else if (mover->goes_home) {
        mover->ticket = mc_max(mover->ticket, mc_begin_download(mover->buffer->device, &copy));
    } else {
        mc_begin_upload(mover->buffer->device, &copy);
    }
}

static struct mc_span row_of(const struct mc_window *window, struct mc_rectangle rectangle,
                             long row)
{
    return mc_shift(rectangle.columns, address_at(window, row, 0));
}

/* Moves what lies in `limit`: whole rows together, and those at its ends one by one. */
static void move_rectangle(struct mover *mover, struct mc_rectangle rectangle, struct mc_span limit)
{
    for (long row = rectangle.rows.low, end; row < rectangle.rows.high; row = end) {
        struct mc_span first = row_of(mover->window, rectangle, row);
        end = row + 1;
        if (mover->window->pitch && mc_covers(limit, first))
            end =
                mc_min(end + (limit.high - first.high) / mover->window->pitch, rectangle.rows.high);
        first = mc_clip(first, limit);
        move_rows(mover, first.low, mc_length(first),
                  (struct mc_extent){mover->window->pitch, end - row});
    }
}

static void move_box(struct mover *mover, const struct mc_box *box, long address, int dimensions)
{
    if (dimensions <= 1) {
        move_rows(mover, address, box->size,
                  dimensions ? box->dimensions[0] : (struct mc_extent){0, 1});
        return;
    }
    struct mc_extent outer = box->dimensions[dimensions - 1];
    for (long at = 0; at < outer.count; at++)
        move_box(mover, box, address + at * outer.stride, dimensions - 1);
}

void mc_send_window(const struct mc_window *window, const struct mc_buffer *buffer, int queue)
{
    move_rectangle(&(struct mover){window, buffer, queue, .goes_home = false}, window->sent,
                   window->hull);
}

long mc_return_window(const struct mc_window *window, const struct mc_buffer *buffer, int queue,
                      const struct mc_job *part, const struct mc_bundle *bundles, int leader)
{
    struct mover mover = {window, buffer, queue, .goes_home = true};
    EACH_TOUCH (i, part, bundles, leader) {
        if (!(part->launch->accesses[i].flags & MC_WRITE))
            continue;
        struct mc_box box = box_of(part, i);
        struct mc_rectangle own;
        if (window->is_exact)
            move_box(&mover, &box, box.hull.low, box.dimension_count);
        else if (find_rectangle(window, part, i, &own))
            move_rectangle(&mover, own, part->touches[i].span);
    }
    return mover.ticket;
}
