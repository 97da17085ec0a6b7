#include "rt/data/pool.h"

#include <stdlib.h>
#include <string.h>

#include "rt/data/eviction.h"
#include "rt/data/mirror.h"
#include "rt/data/relocation.h"

static MC_LIST(struct mc_mirror *) movers;

#define EACH_TABLE(table, job)                           \
    for (int a = 0; a < (job)->launch->array_count; a++) \
        for (struct mc_table *table = (job)->regions[a].table; table; table = NULL)

static bool is_placed(const struct mc_table *table)
{
    return table->placed_at == mc_row_moves;
}

/* Null for a row with no object, and for one whose object is that of the row before. */
static struct mc_mirror *new_mirror_at(const struct mc_table *table, long index)
{
    const struct mc_row *row = &table->rows.items[index];
    return index && row[-1].object.span.low == row->object.span.low ? NULL
                                                                    : mc_row_mirror(table, index);
}

/* Finds the one buffer that holds every row whole; null if there are no rows. */
static bool find_pool(struct mc_table *table)
{
    bool is_pooled = true;
    table->pool = NULL;
    for (long r = 0; r < table->rows.count; r++) {
        const struct mc_mirror *mirror = new_mirror_at(table, r);
        if (!mirror)
            continue;
        is_pooled &= mc_covers(mirror->window, mirror->node.span) &&
                     (!table->pool || table->pool == mirror->buffer);
        table->pool = mirror->buffer;
    }
    return is_pooled;
}

void mc_retain_rows(const struct mc_job *job)
{
    EACH_TABLE (table, job) {
        if (!is_placed(table))
            find_pool(table);
        else if (table->pool)
            table->pool->last_use = mc_launch_number;
    }
}

static int by_address(const void *left, const void *right)
{
    long a = (*(struct mc_mirror *const *)left)->node.span.low;
    long b = (*(struct mc_mirror *const *)right)->node.span.low;
    return mc_compare(a, b);
}

static void add_movers(const struct mc_table *table)
{
    for (long r = 0; r < table->rows.count; r++) {
        struct mc_mirror *mirror = new_mirror_at(table, r);
        if (mirror)
            MC_PUSH(movers, mirror);
    }
    qsort(movers.items, movers.count, sizeof *movers.items, by_address);
    long kept = 0;
    for (long i = 0; i < movers.count; i++)
        if (kept == 0 || movers.items[kept - 1] != movers.items[i])
            movers.items[kept++] = movers.items[i];
    movers.count = kept;
}

static long offset_after(long end, struct mc_span object)
{
    return mc_round_up(end,
                       mc_length(object) >= MC_LONG_ROW ? MC_LONG_ROW_ALIGNMENT : MC_ALIGNMENT) +
           object.low % MC_ALIGNMENT;
}

static bool gather_movers(struct mc_device *device)
{
    long end = 0;
    for (long i = 0; i < movers.count; i++)
        end = offset_after(end, movers.items[i]->node.span) + mc_length(movers.items[i]->node.span);
    struct mc_buffer *pool = mc_make_room(device, end);
    if (!pool)
        return false;
    end = 0;
    for (long i = 0; i < movers.count; i++) {
        struct mc_span object = movers.items[i]->node.span;
        long offset = offset_after(end, object);
        if (i > 0)
            movers.items[i - 1]->padding = offset - end;
        mc_move_mirror(movers.items[i], object, pool, offset);
        end = offset + mc_length(object);
    }
    mc_finish_moves();
    mc_buffer_release(pool);
    return true;
}

static bool is_parent(const struct mc_job *job, int array)
{
    for (int a = 0; a < job->launch->array_count; a++)
        if (job->regions[a].table && job->launch->arrays[a].parent == array)
            return true;
    return false;
}

/* Tables may share rows, so gathering one can scatter another. Each round takes in at least one
 * more table, and all that have been taken in go to one pool. */
static bool gather(const struct mc_job *job, bool only_parents)
{
    movers.count = 0;
    for (;;) {
        bool is_scattered = false;
        EACH_TABLE (table, job) {
            if (!is_placed(table) && (!only_parents || is_parent(job, a)) && !find_pool(table)) {
                add_movers(table);
                is_scattered = true;
            }
        }
        if (!is_scattered)
            return true;
        if (!gather_movers(job->device))
            return false;
    }
}

static long row_offset(const struct mc_table *table, long index)
{
    const struct mc_mirror *mirror = mc_row_mirror(table, index);
    return mirror ? mc_device_offset(mirror, table->rows.items[index].pointer) : 0;
}

/* A slot's distance from its parent's pointer on the device. `holder` is the mirror of the slot
 * that was asked about last, or null. */
static long position_of(const struct mc_region *parent, long slot, const struct mc_mirror **holder)
{
    if (!parent->table)
        return slot - parent->pointer;
    if (!*holder || !mc_holds((*holder)->node.span, slot))
        *holder = mc_mirror_on(parent->table->device, mc_one_byte(slot));
    return mc_device_offset(*holder, slot) - parent->table->pool_offset;
}

/* Sizes are rounded, so that a table that is remade a little shorter finds a spare buffer. */
static long links_capacity(long bytes)
{
    long capacity = sizeof(long);
    while (capacity < bytes)
        capacity *= 2;
    return capacity;
}

static bool make_links(struct mc_table *table, const struct mc_region *parent)
{
    /* The pool's pointer lies before every row, because a distance of 0 means null. */
    struct mc_span positions = {0};
    const struct mc_mirror *holder = NULL;
    long lowest = 0;
    for (long r = 0; r < table->rows.count; r++) {
        long position = position_of(parent, table->rows.items[r].slot, &holder);
        positions = mc_hull(positions, (struct mc_span){position, position + (long)sizeof(long)});
        lowest = mc_min(lowest, row_offset(table, r));
    }
    table->pool_offset = mc_round_up(lowest, MC_LONG_ROW_ALIGNMENT) - 2 * MC_LONG_ROW_ALIGNMENT;
    table->links_offset = -positions.low;
    mc_buffer_release(table->links);
    table->links = mc_make_room(table->device, links_capacity(mc_length(positions)));
    if (!table->links || mc_is_empty(positions))
        return table->links;

    char *links = mc_allocate(mc_length(positions));
    for (long r = 0; r < table->rows.count; r++) {
        const struct mc_row *row = &table->rows.items[r];
        long link = row->pointer ? row_offset(table, r) - table->pool_offset : 0;
        memcpy(links + table->links_offset + position_of(parent, row->slot, &holder), &link,
               sizeof link);
    }
    mc_transfer_now(MC_TO_DEVICE,
                    (struct mc_piece){table->links, .bytes = mc_length(positions), .host = links});
    mc_free(links);
    return true;
}

bool mc_place_rows(const struct mc_job *job)
{
    /* Links span the rows of their parent, so those get a pool with no other rows between them. */
    if (!gather(job, true) || !gather(job, false))
        return false;
    /* Making room may evict other tables' rows, which counts as a move but leaves these alone. */
    long moves = mc_row_moves;
    EACH_TABLE (table, job)
        if (table->placed_at != moves &&
            !make_links(table, &job->regions[job->launch->arrays[a].parent]))
            return false;
    EACH_TABLE (table, job)
        table->placed_at = mc_row_moves;
    return true;
}
