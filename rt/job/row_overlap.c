/* Overlap where an array is linked. Rows are compared by their spans, since nothing says in general
 * which iteration reaches which row. The exception is one table under two names. */
#include <stdlib.h>
#include <string.h>

#include "rt/job/diophantine.h"
#include "rt/job/overlap.h"
#include "rt/job/table.h"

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
    return mc_compare(a, b);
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

/* An access of a row, and one of each table that leads to it, the outermost last. */
enum { MOST_TABLES = 3 };
struct path {
    int accesses[MOST_TABLES + 1];
};

static bool add_scaled(long *result, long scale, long part)
{
    return !__builtin_mul_overflow(*result, scale, result) &&
           !__builtin_add_overflow(*result, part, result) && labs(*result) < MC_FAR;
}

/* A path, as one box in a space where slot p's row starts at p * scale. */
struct unrolled {
    struct mc_access access;
    long *level_strides;
    struct mc_extent *inner;
};

/* Takes a box of slots on to what `row` touches in each of their rows. */
static bool follow(struct unrolled *box, int level_count, const struct mc_access *row, long scale)
{
    bool fits = box->access.size <= (long)sizeof(void *) &&
                add_scaled(&box->access.offset, scale, row->offset);
    for (int l = 0; l < level_count; l++)
        fits &= add_scaled(&box->level_strides[l], scale,
                           row->level_strides ? row->level_strides[l] : 0);
    for (int i = 0; i < box->access.inner_count; i++)
        fits &= add_scaled(&box->inner[i].stride, scale, 0);
    for (int i = 0; i < row->inner_count; i++)
        box->inner[box->access.inner_count++] = row->inner[i];
    box->access.size = row->size;
    return fits;
}

static bool is_boxed(const struct mc_job *job, int access)
{
    return job->touches[access].has_box && !(job->launch->accesses[access].flags & MC_MAY_WRAP);
}

/* Without boxes, any two places in the same row count as meeting. */
static enum mc_conflict compare_paths(const struct mc_job *job, const struct path paths[2], int top)
{
    static const struct mc_access anywhere = {.size = 1};
    const struct mc_launch *launch = job->launch;
    const struct mc_access *all = launch->accesses;
    const int *left = paths[0].accesses, *right = paths[1].accesses;
    if (!job->touches[left[top]].has_box || !job->touches[right[top]].has_box)
        return MC_UNDECIDED;
    int most_inner = 0;
    for (int depth = 0; depth <= top; depth++)
        most_inner += all[left[depth]].inner_count + all[right[depth]].inner_count;
    long level_strides[2][launch->level_count + 1];
    struct mc_extent inner[2][most_inner + 1];
    memset(level_strides, 0, sizeof level_strides);
    struct unrolled boxes[2];
    for (int k = 0; k < 2; k++)
        boxes[k] = (struct unrolled){
            {.level_strides = level_strides[k], .inner = inner[k]}, level_strides[k], inner[k]};

    long distance =
        job->regions[all[right[top]].array].pointer - job->regions[all[left[top]].array].pointer;
    for (int depth = top; depth >= 0; depth--) {
        bool has_boxes =
            depth == top || (is_boxed(job, left[depth]) && is_boxed(job, right[depth]));
        struct mc_span both =
            mc_hull(job->touches[left[depth]].span, job->touches[right[depth]].span);
        long scale = depth < top && has_boxes ? mc_length(both) : 1;
        if (!add_scaled(&distance, scale, 0) || (!has_boxes && depth > 0))
            return MC_UNDECIDED;
        for (int k = 0; k < 2; k++)
            if (!follow(&boxes[k], launch->level_count,
                        has_boxes ? &all[paths[k].accesses[depth]] : &anywhere, scale))
                return MC_UNDECIDED;
    }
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

/* Tries every way to go on from `depth`, where the paths are at these two arrays. */
static enum mc_conflict compare_all_paths(const struct mc_job *job, struct path paths[2], int depth,
                                          int first, int second)
{
    const struct mc_launch *launch = job->launch;
    enum mc_conflict worst = MC_WITHIN_ITERATIONS;
    EACH_ACCESS (i, first)
        EACH_ACCESS (j, second) {
            paths[0].accesses[depth] = i;
            paths[1].accesses[depth] = j;
            if (!job->regions[first].table)
                worst = mc_max(worst, compare_paths(job, paths, depth));
            else if (depth > 0 ||
                     (launch->accesses[i].flags | launch->accesses[j].flags) & MC_WRITE)
                worst = mc_max(worst, compare_all_paths(job, paths, depth + 1,
                                                        launch->arrays[first].parent,
                                                        launch->arrays[second].parent));
        }
    return worst;
}

/* If at each depth rows meet only where their slots are the same, an access is a box over slots
 * and bytes. */
static enum mc_conflict compare_one_table(const struct mc_job *job, int first, int second)
{
    const struct mc_region *a = &job->regions[first], *b = &job->regions[second];
    for (int depth = 0; a->table || b->table; depth++) {
        if (!a->table || !b->table || depth == MOST_TABLES)
            return MC_UNDECIDED;
        add_pieces(a, a->span, BY_SLOT);
        add_pieces(b, b->span, BY_SLOT);
        if (pieces_clash(false))
            return MC_UNDECIDED;
        a = &job->regions[job->launch->arrays[a - job->regions].parent];
        b = &job->regions[job->launch->arrays[b - job->regions].parent];
    }
    struct path paths[2];
    return compare_all_paths(job, paths, 0, first, second);
}

/* The greatest common divisor of `period` and of the access's strides. */
static long common_period(const struct mc_launch *launch, const struct mc_access *access,
                          long period)
{
    for (int l = 0; access->level_strides && l < launch->level_count; l++)
        period = mc_gcd(period, labs(access->level_strides[l]));
    for (int i = 0; i < access->inner_count; i++)
        period = mc_gcd(period, labs(access->inner[i].stride));
    return period;
}

/* Whether each row keeps to bytes of its own, if it touches `first` and its repeats at this period.
 * That is so for `columns[j] = matrix + j`. The second piece catches one that wraps around. */
static bool rows_interleave(const struct mc_table *table, struct mc_span first, long period)
{
    if (mc_length(first) >= period)
        return false;
    for (long r = 0; r < table->rows.count; r++) {
        const struct mc_row *row = &table->rows.items[r];
        if (mc_is_empty(row->object.span))
            continue;
        long start = row->pointer + first.low;
        struct mc_span span =
            mc_shift(first, row->pointer - mc_divide_down(start, period) * period);
        MC_PUSH(pieces, (struct piece){span, row->slot});
        MC_PUSH(pieces, (struct piece){mc_shift(span, period), row->slot});
    }
    return !pieces_clash(false);
}

/* Whether two rows have bytes in common among the boxes that have the `required` flags. */
static bool boxes_share_bytes(const struct mc_job *job, int array, unsigned required)
{
    struct mc_span touched = {0}, first = {0};
    long period = 0;
    EACH_ACCESS (i, array) {
        const struct mc_access *access = &job->launch->accesses[i];
        if ((access->flags & (required | MC_ATOMIC)) != required || !job->touches[i].has_box)
            continue;
        touched = mc_hull(touched, job->touches[i].span);
        first = mc_hull(first, (struct mc_span){access->offset, access->offset + access->size});
        period = common_period(job->launch, access, period);
    }
    add_pieces(&job->regions[array], touched, BY_SLOT);
    return pieces_clash(false) && !rows_interleave(job->regions[array].table, first, period);
}

/* A row that is in the table twice is written twice. A row with no box may be empty, and empty rows
 * cut from one block share their pointers, so those are trusted.
 *
 * Rows that overlap, as sliding windows do, are proved to only by boxes that are sure to be filled:
 * the boxes of a triangle's packed rows overlap, though the rows do not. For other boxes the pragma
 * is trusted, but each iteration must keep its own order. */
static enum mc_conflict compare_own_rows(const struct mc_job *job, int array)
{
    struct mc_span written = {0};
    EACH_ACCESS (i, array)
        if ((job->launch->accesses[i].flags & (MC_WRITE | MC_ATOMIC)) == MC_WRITE &&
            job->touches[i].has_box && !(job->launch->accesses[i].flags & MC_MAY_WRAP))
            written = mc_hull(written, job->touches[i].span);
    add_pieces(&job->regions[array], written, BY_SLOT);
    if (pieces_clash(true) || boxes_share_bytes(job, array, MC_FILLS_ROW))
        return MC_UNDECIDED;
    return mc_array_is(job, array, MC_ARRAY_MIXES_ROWS) && boxes_share_bytes(job, array, 0)
               ? MC_WITHIN_ITERATIONS
               : MC_APART;
}

enum mc_conflict mc_compare_rows(const struct mc_job *job, int first, int second)
{
    const struct mc_region *a = &job->regions[first], *b = &job->regions[second];
    if (first == second)
        return compare_own_rows(job, first);
    if (!writes_meet(a, b) && !writes_meet(b, a))
        return MC_APART;
    return compare_one_table(job, first, second);
}
