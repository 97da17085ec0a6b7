/* The guard for the rows of a table. All rows are claimed under one lock, so that neighbours travel
 * together. Where the table cannot be read safely, everything comes home. */
#include <string.h>

#include "rt/data/mirror.h"
#include "rt/guard/guard.h"
#include "rt/objects/readable.h"
#include "rt/support/box.h"

/* Rows that are at most this many bytes apart are claimed as one span. */
enum { WIDEST_ROW_GAP = 64 };

struct row_walk {
    enum mc_use use;
    long offset, size;
    const long *path_end;
    struct mc_span run;  /* Rows that lie side by side, and are not yet claimed. */
    struct mc_span hole; /* No mirror lies here. */
};

static void claim_run(struct row_walk *walk)
{
    if (mc_covers(walk->hole, walk->run))
        return;
    if (mc_first_mirror(walk->run))
        mc_claim(walk->use, walk->run);
    else
        walk->hole = mc_between_mirrors(walk->run.low);
}

/* These two return false if the rows cannot be followed. */
static bool claim_row(struct row_walk *walk, long row)
{
    if (walk->size == MC_WHOLE_ROW) {
        mc_claim_objects(walk->use, mc_near_to(row));
        return !mc_may_have_strayed(row);
    }
    struct mc_span span = {row + walk->offset, row + walk->offset + walk->size};
    if (span.low >= walk->run.low && span.low <= walk->run.high + WIDEST_ROW_GAP) {
        walk->run.high = mc_max(walk->run.high, span.high);
    } else {
        claim_run(walk);
        walk->run = span;
    }
    return true;
}

static bool claim_rows(struct row_walk *walk, long table, const long *path)
{
    if (table < MC_NEAR_NULL || table >= MC_FAR)
        return true;
    if (path == walk->path_end)
        return claim_row(walk, table);
    long stride = path[1], count = stride ? path[2] : mc_min(path[2], 1);
    struct mc_box box;
    mc_box_begin(&box, table, path[0], sizeof(void *));
    mc_box_add(&box, stride, count);
    mc_box_finish(&box);
    if (mc_is_empty(box.hull))
        return true;
    if (!mc_is_surely_readable(box.hull.low, mc_length(box.hull)))
        return false;
    if (mc_has_blocking_bytes(MC_HOST_READS, box.hull)) {
        mc_claim(MC_HOST_READS, box.hull);
        mc_flush_transfers(MC_TO_HOST);
    }
    for (long t = 0; t < count; t++) {
        long row;
        memcpy(&row, mc_pointer(table + path[0] + t * stride), sizeof row);
        if (!claim_rows(walk, row, path + 3))
            return false;
    }
    return true;
}

void mc_guard_rows(enum mc_use use, const volatile void *table, long offset, long size, int levels,
                   const long *path)
{
    if (size < 1 || mc_are_objects_clear(use, MC_EVERYWHERE))
        return;
    bool is_ordinary = size < MC_FAR && offset > -MC_FAR && offset < MC_FAR;
    struct row_walk walk = {.use = use,
                            .offset = offset,
                            .size = is_ordinary ? size : MC_WHOLE_ROW,
                            .path_end = path + 3L * levels};
    mc_lock();
    if (!claim_rows(&walk, mc_address(table), path))
        mc_claim_objects(use, MC_EVERYWHERE);
    claim_run(&walk);
    mc_settle_and_unlock();
}
