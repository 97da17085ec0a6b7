/* Different arrays must be shown not to depend on each other, as the compiler took them to be
 * apart. Within one array the pragma is trusted, and only a proof counts against it. */
#include "rt/job/overlap.h"

#include <string.h>

#include "rt/job/table.h"

static MC_LIST(long) key;

static bool is_linked(const struct mc_job *job, int array)
{
    return mc_array_is(job, array, MC_ARRAY_LINKED);
}

/* An array of unknown extent is in no object, so it can only meet one that is in none either. */
static bool may_be_reached(const struct mc_job *job, int array, const struct mc_region *boundless)
{
    const struct mc_region *region = &job->regions[array];
    bool is_apart = !mc_is_empty(region->object.span) ||
                    mc_array_is(job, array, MC_ARRAY_VARIABLE | MC_ARRAY_WATCHED);
    return !is_apart || mc_holds(region->span, boundless->pointer);
}

/* The test that most launches end with. */
static bool may_conflict(const struct mc_job *job, int first, int second)
{
    const struct mc_region *a = &job->regions[first], *b = &job->regions[second];
    if ((mc_is_empty(a->written) && mc_is_empty(b->written)) || mc_is_empty(a->span) ||
        mc_is_empty(b->span))
        return false;
    if (is_linked(job, first) || is_linked(job, second))
        return true;
    if (first == second)
        return mc_array_is(job, first, MC_ARRAY_UNPROVEN);
    if ((a->is_boundless && !may_be_reached(job, second, a)) ||
        (b->is_boundless && !may_be_reached(job, first, b)))
        return false;
    return mc_meet(a->written, b->span) || mc_meet(a->span, b->written);
}

static enum mc_conflict compare_pair(const struct mc_job *job, int i, int j)
{
    const struct mc_launch *launch = job->launch;
    const struct mc_access *a = &launch->accesses[i], *b = &launch->accesses[j];
    bool is_one_array = a->array == b->array;
    bool has_boxes = job->touches[i].has_box && job->touches[j].has_box;
    unsigned both = a->flags & b->flags, either = a->flags | b->flags;
    if (!(either & MC_WRITE) || !mc_meet(job->touches[i].span, job->touches[j].span))
        return MC_APART;
    bool is_trusted = is_one_array && !mc_array_is(job, a->array, MC_ARRAY_DOUBTED);
    if ((is_one_array && both & MC_ATOMIC) || (is_trusted && (!has_boxes || !(both & MC_EXACT))))
        return MC_APART;
    if (!has_boxes)
        return MC_UNDECIDED;
    enum mc_conflict conflict =
        mc_compare_accesses(launch->levels, launch->level_count, a, b,
                            job->regions[b->array].pointer - job->regions[a->array].pointer);
    return is_one_array && conflict < (is_trusted ? MC_ACROSS_ITERATIONS : MC_UNDECIDED) ? MC_APART
                                                                                         : conflict;
}

/* The kernel has the value from before the loop, so even a write by the same iteration counts. */
static enum mc_conflict compare_watched(const struct mc_job *job, int watched, int writer)
{
    const struct mc_launch *launch = job->launch;
    struct mc_span span = job->regions[watched].span;
    const struct mc_access value = {.size = mc_length(span)};
    for (int i = 0; i < launch->access_count; i++) {
        const struct mc_access *access = &launch->accesses[i];
        if (access->array != writer || !(access->flags & MC_WRITE) ||
            !mc_meet(job->touches[i].span, span))
            continue;
        if (!job->touches[i].has_box ||
            mc_compare_accesses(launch->levels, launch->level_count, access, &value,
                                span.low - job->regions[writer].pointer) != MC_APART)
            return MC_UNDECIDED;
    }
    return MC_APART;
}

static enum mc_conflict compare_arrays(const struct mc_job *job, int first, int second)
{
    const struct mc_launch *launch = job->launch;
    if (is_linked(job, first))
        return mc_compare_rows(job, first, second);
    if (is_linked(job, second))
        return mc_compare_rows(job, second, first);
    if (mc_array_is(job, first, MC_ARRAY_WATCHED))
        return compare_watched(job, first, second);
    if (mc_array_is(job, second, MC_ARRAY_WATCHED))
        return compare_watched(job, second, first);

    enum mc_conflict worst = MC_APART;
    for (int i = 0; i < launch->access_count; i++)
        for (int j = first == second ? i : 0;
             launch->accesses[i].array == first && j < launch->access_count; j++)
            if (launch->accesses[j].array == second && worst < MC_UNDECIDED)
                worst = mc_max(worst, compare_pair(job, i, j));
    return worst;
}

static bool is_in_place(const struct mc_job *job, int reader, int writer)
{
    const struct mc_array *arrays = job->launch->arrays;
    if (arrays[reader].overwriter != writer + 1)
        return false;
    for (; is_linked(job, reader); reader = arrays[reader].parent)
        writer = arrays[writer].parent;
    return job->regions[reader].pointer == job->regions[writer].pointer;
}

static struct mc_verdict judge(const struct mc_job *job)
{
    struct mc_verdict worst = {MC_APART, 0, 0};
    for (int first = 0; first < job->launch->array_count; first++)
        for (int second = first; second < job->launch->array_count; second++) {
            if (worst.conflict >= MC_UNDECIDED || !may_conflict(job, first, second))
                continue;
            enum mc_conflict conflict = compare_arrays(job, first, second);
            if (conflict == MC_WITHIN_ITERATIONS &&
                (is_in_place(job, first, second) || is_in_place(job, second, first)))
                conflict = MC_IN_PLACE;
            if (conflict > worst.conflict)
                worst = (struct mc_verdict){conflict, first, second};
        }
    return worst;
}

static void add_to_key(long first, long second)
{
    MC_PUSH(key, first);
    MC_PUSH(key, second);
}

static void make_key(const struct mc_job *job)
{
    const struct mc_launch *launch = job->launch;
    key.count = 0;
    for (int l = 0; l < launch->level_count; l++)
        MC_PUSH(key, launch->levels[l].count);
    for (int a = 0; a < launch->array_count; a++) {
        const struct mc_region *region = &job->regions[a];
        add_to_key(region->table ? region->table->serial : region->pointer,
                   region->object.span.low);
        add_to_key(region->span.low, region->span.high);
    }
    for (int i = 0; i < launch->access_count; i++) {
        const struct mc_access *access = &launch->accesses[i];
        add_to_key(access->flags, job->touches[i].has_box);
        add_to_key(access->offset, access->size);
        add_to_key(job->touches[i].span.low, job->touches[i].span.high);
        for (int l = 0; access->level_strides && l < launch->level_count; l++)
            MC_PUSH(key, access->level_strides[l]);
        for (int d = 0; d < access->inner_count; d++)
            add_to_key(access->inner[d].stride, access->inner[d].count);
    }
}

static bool is_in_doubt(const struct mc_job *job)
{
    for (int first = 0; first < job->launch->array_count; first++)
        for (int second = first; second < job->launch->array_count; second++)
            if (may_conflict(job, first, second))
                return true;
    return false;
}

struct mc_verdict mc_judge_overlap(const struct mc_job *job, struct mc_verdicts *verdicts)
{
    enum { KEPT = sizeof verdicts->latest / sizeof *verdicts->latest };
    if (!is_in_doubt(job))
        return (struct mc_verdict){MC_APART, 0, 0};
    make_key(job);
    size_t bytes = key.count * sizeof *key.items;
    for (int i = 0; i < KEPT; i++)
        if (verdicts->latest[i].key.count == key.count &&
            memcmp(verdicts->latest[i].key.items, key.items, bytes) == 0)
            return verdicts->latest[i].verdict;

    int slot = verdicts->next;
    verdicts->next = (slot + 1) % KEPT;
    memcpy(MC_RESERVE(verdicts->latest[slot].key, key.count), key.items, bytes);
    verdicts->latest[slot].key.count = key.count;
    return verdicts->latest[slot].verdict = judge(job);
}
