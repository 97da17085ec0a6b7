/* Overlap where an array is linked. Rows are compared by their spans, since nothing says in general
 * which iteration reaches which row. The exception is one table under two names. */
#include <stdlib.h>

#include "rt/overlap.h"
#include "rt/table.h"

struct piece {
    struct mc_span span;
    long owner; /* Pieces with the same owner may meet. */
};

static MC_LIST(struct piece) pieces;

enum { BY_SLOT = -1 };

static void add_pieces(const struct mc_region *region, struct mc_span span, long owner)
{
    if (!region->table && !mc_is_empty(span))
        MC_PUSH(pieces, (struct piece){span, owner});
    for (long r = 0; region->table && r < region->table->rows.count; r++) {
        const struct mc_row *row = &region->table->rows.items[r];
        struct piece piece = {mc_row_span(region, row, span), owner == BY_SLOT ? row->slot : owner};
        if (!mc_is_empty(piece.span))
            MC_PUSH(pieces, piece);
    }
}

static int by_start(const void *left, const void *right)
{
    long a = ((const struct piece *)left)->span.low, b = ((const struct piece *)right)->span.low;
    return (a > b) - (a < b);
}

/* Whether two pieces of different owners meet, or with `same_start`, begin at the same byte. Until
 * such a pair is found, all that reach past a point have one owner. Empties the list. */
static bool pieces_clash(bool same_start)
{
    long count = pieces.count;
    pieces.count = 0;
    if (count < 2)
        return false;
    qsort(pieces.items, count, sizeof *pieces.items, by_start);
    struct piece furthest = pieces.items[0];
    for (long i = 1; i < count; i++) {
        struct piece next = pieces.items[i];
        bool meets =
            same_start ? next.span.low == furthest.span.low : mc_meet(next.span, furthest.span);
        if (meets && next.owner != furthest.owner)
            return true;
        if (same_start || next.span.high > furthest.span.high)
            furthest = next;
    }
    return false;
}

static bool writes_meet(const struct mc_region *writer, const struct mc_region *other)
{
    if (mc_is_empty(writer->written))
        return false;
    add_pieces(writer, writer->written, 0);
    add_pieces(other, other->span, 1);
    return pieces_clash(false);
}

/* An access through a table, as one box in a space where slot p's row starts at p * scale. */
struct unrolled {
    struct mc_access access;
    long *level_strides;
    struct mc_extent *inner;
};

static bool scaled(long *result, long slot_part, long scale, long row_part)
{
    return !__builtin_mul_overflow(slot_part, scale, result) &&
           !__builtin_add_overflow(*result, row_part, result) && labs(*result) < MC_FAR;
}

static bool unroll(struct unrolled *box, int level_count, const struct mc_access *slot,
                   const struct mc_access *row, long scale)
{
    box->access = (struct mc_access){.size = row->size,
                                     .level_strides = box->level_strides,
                                     .inner = box->inner,
                                     .inner_count = slot->inner_count + row->inner_count};
    bool fits = scaled(&box->access.offset, slot->offset, scale, row->offset);
    for (int l = 0; l < level_count; l++)
        fits &= scaled(&box->level_strides[l], slot->level_strides ? slot->level_strides[l] : 0,
                       scale, row->level_strides ? row->level_strides[l] : 0);
    for (int i = 0; i < slot->inner_count; i++) {
        box->inner[i].count = slot->inner[i].count;
        fits &= scaled(&box->inner[i].stride, slot->inner[i].stride, scale, 0);
    }
    for (int i = 0; i < row->inner_count; i++)
        box->inner[slot->inner_count + i] = row->inner[i];
    return fits;
}

/* Two accesses of rows, each through one access of its table. Without boxes, any two places in the
 * same row count as meeting. */
static enum mc_meeting compare_paths(const struct mc_job *job, const int rows[2],
                                     const int slots[2])
{
    static const struct mc_access anywhere = {.size = 1};
    const struct mc_launch *launch = job->launch;
    const struct mc_access *row[2] = {&launch->accesses[rows[0]], &launch->accesses[rows[1]]};
    const struct mc_access *slot[2] = {&launch->accesses[slots[0]], &launch->accesses[slots[1]]};
    long scale = mc_length(mc_hull(job->touches[rows[0]].span, job->touches[rows[1]].span));
    if (!job->touches[rows[0]].has_box || !job->touches[rows[1]].has_box ||
        (row[0]->flags | row[1]->flags) & MC_MAY_WRAP) {
        row[0] = row[1] = &anywhere;
        scale = 1;
    }
    int most_inner =
        slot[0]->inner_count + slot[1]->inner_count + row[0]->inner_count + row[1]->inner_count;
    long level_strides[2][launch->level_count + 1];
    struct mc_extent inner[2][most_inner + 1];
    struct unrolled boxes[2];
    for (int k = 0; k < 2; k++) {
        boxes[k] = (struct unrolled){.level_strides = level_strides[k], .inner = inner[k]};
        if (!job->touches[slots[k]].has_box || slot[k]->size > (long)sizeof(void *) ||
            !unroll(&boxes[k], launch->level_count, slot[k], row[k], scale))
            return MC_UNDECIDED;
    }
    long distance = job->regions[slot[1]->array].pointer - job->regions[slot[0]->array].pointer;
    if (!scaled(&distance, distance, scale, 0))
        return MC_UNDECIDED;
    return mc_compare_accesses(launch->levels, launch->level_count, &boxes[0].access,
                               &boxes[1].access, distance);
}

/* The next access of an array after `index` that touches anything, or -1. */
static int next_access(const struct mc_job *job, int array, int index)
{
    while (++index < job->launch->access_count)
        if (job->launch->accesses[index].array == array && !mc_is_empty(job->touches[index].span))
            return index;
    return -1;
}

#define EACH_ACCESS(index, array) \
    for (int index = -1; (index = next_access(job, array, index)) >= 0;)

static enum mc_meeting compare_through_slots(const struct mc_job *job, int i, int j)
{
    const struct mc_launch *launch = job->launch;
    enum mc_meeting worst = MC_APART;
    EACH_ACCESS (p, launch->arrays[launch->accesses[i].array].parent)
        EACH_ACCESS (q, launch->arrays[launch->accesses[j].array].parent)
            worst = mc_max(worst, compare_paths(job, (int[]){i, j}, (int[]){p, q}));
    return worst;
}

/* If rows meet only where their slots are the same, an access is a box over slots and bytes. */
static enum mc_meeting compare_one_table(const struct mc_job *job, int first, int second)
{
    const struct mc_launch *launch = job->launch;
    const struct mc_region *a = &job->regions[first], *b = &job->regions[second];
    if (!b->table || job->regions[launch->arrays[first].parent].table ||
        job->regions[launch->arrays[second].parent].table)
        return MC_UNDECIDED;
    add_pieces(a, a->span, BY_SLOT);
    add_pieces(b, b->span, BY_SLOT);
    if (pieces_clash(false))
        return MC_UNDECIDED;

    enum mc_meeting worst = MC_WITHIN_ITERATIONS;
    EACH_ACCESS (i, first)
        EACH_ACCESS (j, second)
            if ((launch->accesses[i].flags | launch->accesses[j].flags) & MC_WRITE)
                worst = mc_max(worst, compare_through_slots(job, i, j));
    return worst;
}

/* A row that is in the table twice is written twice. A row with no box may be empty, and empty rows
 * cut from one block share their pointers, so those are trusted. */
static enum mc_meeting compare_own_rows(const struct mc_job *job, int array)
{
    struct mc_span written = {0};
    EACH_ACCESS (i, array)
        if ((job->launch->accesses[i].flags & (MC_WRITE | MC_ATOMIC)) == MC_WRITE &&
            job->touches[i].has_box && !(job->launch->accesses[i].flags & MC_MAY_WRAP))
            written = mc_hull(written, job->touches[i].span);
    add_pieces(&job->regions[array], written, BY_SLOT);
    return pieces_clash(true) ? MC_UNDECIDED : MC_APART;
}

enum mc_meeting mc_compare_rows(const struct mc_job *job, int first, int second)
{
    const struct mc_region *a = &job->regions[first], *b = &job->regions[second];
    if (first == second)
        return compare_own_rows(job, first);
    if (!writes_meet(a, b) && !writes_meet(b, a))
        return MC_APART;
    return compare_one_table(job, first, second);
}
