#include "rt/stream/rows.h"

#include <string.h>

#include "rt/data/pool.h"
#include "rt/data/transient.h"
#include "rt/job/table.h"
#include "rt/queues/copies.h"

enum { SAMPLES = 32 }; /* The rows that an estimate looks at. */

static long pool_bytes(const struct mc_table *table)
{
    long bytes = 0;
    for (long r = 0; r < table->rows.count; r++) {
        const struct mc_row *row = &table->rows.items[r];
        long length = mc_length(row->object.span);
        if (r == 0 || row[-1].object.span.low != row->object.span.low)
            bytes +=
                length + (length >= MC_LONG_ROW ? MC_LONG_ROW_ALIGNMENT : 0) + 2L * MC_ALIGNMENT;
    }
    return bytes;
}

/* Its links are laid out like its parent, and their size is rounded up to a power of two. */
long mc_table_bytes(const struct mc_job *job, int array)
{
    const struct mc_region *parent = &job->regions[job->launch->arrays[array].parent];
    long links = parent->table ? pool_bytes(parent->table) : mc_length(parent->span);
    return pool_bytes(job->regions[array].table) + 2 * links + MC_ALIGNMENT;
}

/* A walk over the rows whose slots a piece may read. */
struct walk {
    const struct mc_region *region;
    const struct mc_row *first, *end;
    long filled; /* Bytes of the buffer so far. */
};

static struct walk begin_walk(const struct mc_job *part, int array)
{
    const struct mc_region *region = &part->regions[array];
    const struct mc_table *table = region->table;
    struct mc_span read = part->regions[part->launch->arrays[array].parent].span;
    long origin = table->slots.items[0].first;
    struct mc_span rows = mc_clip((struct mc_span){mc_divide_up(read.low - origin, table->stride),
                                                   mc_divide_up(read.high - origin, table->stride)},
                                  (struct mc_span){0, table->rows.count});
    if (mc_is_empty(rows))
        return (struct walk){region, .filled = MC_ALIGNMENT};
    return (struct walk){region, table->rows.items + rows.low, table->rows.items + rows.high,
                         (mc_length(rows) - 1) * table->stride + (long)sizeof(long)};
}

/* Gives a row its place. Returns the distance from its addresses to their offsets in the buffer. */
static long place_row(struct walk *walk, const struct mc_row *row, struct mc_span *span)
{
    *span = mc_row_span(walk->region, row, walk->region->span);
    if (mc_is_empty(*span))
        *span = (struct mc_span){row->pointer, row->pointer};
    long offset = walk->filled + ((span->low - walk->filled) & (MC_ALIGNMENT - 1));
    walk->filled = offset + mc_length(*span);
    return offset - span->low;
}

long mc_rows_bytes(const struct mc_job *part, int array, bool is_estimate)
{
    struct walk walk = begin_walk(part, array);
    long links = walk.filled, count = walk.end - walk.first, seen = 0;
    long step = is_estimate ? count / SAMPLES + 1 : 1;
    struct mc_span span;
    for (long r = 0; r < count; r += step, seen++)
        place_row(&walk, walk.first + r, &span);
    return step == 1 ? walk.filled : links + ((walk.filled - links) / mc_max(seen, 1) + 1) * count;
}

struct mc_location mc_send_rows(const struct mc_job *part, int array, struct mc_gathered *gathered,
                                struct mc_buffer *buffer, int queue)
{
    struct walk walk = begin_walk(part, array);
    /* The pool's pointer lies before every row's, because a distance of 0 means null. */
    long lowest = 0;
    struct mc_span span;
    for (const struct mc_row *row = walk.first; row < walk.end; row++)
        lowest = mc_min(lowest, row->pointer + place_row(&walk, row, &span));
    struct mc_location location = {buffer,
                                   .offset = mc_round_up(lowest, MC_ALIGNMENT) - 2L * MC_ALIGNMENT};
    gathered->sent.count = walk.filled;
    MC_RESERVE(gathered->sent, walk.filled);

    walk = begin_walk(part, array);
    for (const struct mc_row *row = walk.first; row < walk.end; row++) {
        long shift = place_row(&walk, row, &span);
        long link = row->pointer ? row->pointer + shift - location.offset : 0;
        memcpy(gathered->sent.items + (row->slot - walk.first->slot), &link, sizeof link);
        if (!mc_is_empty(span))
            memcpy(gathered->sent.items + (span.low + shift), mc_pointer(span.low),
                   mc_length(span));
    }
    if (walk.first)
        location.links_offset =
            part->regions[part->launch->arrays[array].parent].pointer - walk.first->slot;
    mc_upload(buffer->device, &(struct mc_copy){buffer->memory, .bytes = walk.filled, .rows = 1,
                                                .host = gathered->sent.items, .queue = queue});
    return location;
}

void mc_return_rows(const struct mc_job *part, int array, struct mc_gathered *gathered,
                    const struct mc_buffer *buffer, int queue)
{
    struct walk walk = begin_walk(part, array);
    MC_RESERVE(gathered->returned, gathered->sent.count);
    mc_download(buffer->device,
                &(struct mc_copy){buffer->memory, .bytes = gathered->sent.count, .rows = 1,
                                  .host = gathered->returned.items, .queue = queue});
    for (const struct mc_row *row = walk.first; row < walk.end; row++) {
        struct mc_span span;
        long shift = place_row(&walk, row, &span);
        mc_write_changes(span, gathered->sent.items + (span.low + shift),
                         gathered->returned.items + (span.low + shift));
    }
}
