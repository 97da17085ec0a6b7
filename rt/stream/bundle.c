#include "rt/stream/bundle.h"

#include "rt/data/transient.h"
#include "rt/job/table.h"
#include "rt/stream/reach.h"

static bool is_plain(const struct mc_job *job, int array)
{
    return !mc_array_is(job, array, MC_ARRAY_LINKED | MC_ARRAY_WATCHED);
}

static bool must_travel_together(const struct mc_job *job, int a, int b)
{
    const struct mc_region *first = &job->regions[a], *second = &job->regions[b];
    return is_plain(job, a) && is_plain(job, b) &&
           (mc_meet(first->written, second->span) || mc_meet(first->span, second->written));
}

static void join(struct mc_bundle *bundles, int count, int one, int other)
{
    int kept = (int)mc_min(one, other), gone = (int)mc_max(one, other);
    for (int a = 0; a < count; a++)
        if (bundles[a].leader == gone)
            bundles[a].leader = kept;
    bundles[kept].is_shared = true;
}

static bool meets_rows(const struct mc_table *table, struct mc_span span)
{
    for (long r = 0; r < table->rows.count && !mc_is_empty(span); r++)
        if (mc_meet(table->rows.items[r].object.span, span))
            return true;
    return false;
}

/* Only a table of one level is cut, and only if its rows have no other name. */
static void keep_rows_uncut(const struct mc_job *job, int array, bool arrays_overlap,
                            struct mc_bundle *bundles)
{
    const struct mc_array *linked = &job->launch->arrays[array];
    const struct mc_table *table = job->regions[array].table;
    if (mc_array_is(job, linked->parent, MC_ARRAY_LINKED))
        bundles[array].is_uncut = bundles[linked->parent].is_uncut = true;
    bundles[array].is_uncut |= arrays_overlap || table->slots.count != 1;
    for (int a = 0; a < job->launch->array_count; a++)
        if (arrays_overlap || (is_plain(job, a) && meets_rows(table, job->regions[a].written)))
            bundles[array].is_uncut = bundles[bundles[a].leader].is_uncut = true;
}

static bool may_have_foreign_gaps(const struct mc_region *region, bool has_other_writers)
{
    return has_other_writers || mc_is_empty(region->object.span) ||
           mc_ranges_meet(&mc_in_flight, region->written);
}

void mc_find_bundles(const struct mc_job *job, bool arrays_overlap, bool has_other_writers,
                     struct mc_bundle *bundles)
{
    const struct mc_launch *launch = job->launch;
    for (int a = 0; a < launch->array_count; a++) {
        bundles[a] = (struct mc_bundle){.leader = a};
        for (int b = 0; b < a; b++)
            if (bundles[a].leader != bundles[b].leader && must_travel_together(job, a, b))
                join(bundles, a + 1, bundles[a].leader, bundles[b].leader);
    }
    for (int a = 0; a < launch->array_count; a++) {
        struct mc_bundle *bundle = &bundles[bundles[a].leader];
        bundle->is_written |= !mc_is_empty(job->regions[a].written);
        bundle->is_uncut |= mc_array_is(job, a, MC_ARRAY_WATCHED);
        bundle->spares_gaps |=
            is_plain(job, a) && may_have_foreign_gaps(&job->regions[a], has_other_writers);
        bundles[a].has_formula = mc_adopt_formula(job, a, arrays_overlap);
        if (job->regions[a].table)
            keep_rows_uncut(job, a, arrays_overlap, bundles);
    }
    for (int i = 0; i < launch->access_count; i++) {
        const struct mc_access *access = &launch->accesses[i];
        struct mc_bundle *bundle = &bundles[bundles[access->array].leader];
        bundle->is_uncut |= bundle->spares_gaps && access->flags & MC_WRITE &&
                            !(mc_is_certain(access) && job->touches[i].has_box);
    }
}

static bool array_moves(const struct mc_job *job, const struct mc_bundle *bundles, int array,
                        int level)
{
    for (int i = 0; i < job->launch->access_count; i++) {
        const struct mc_access *access = &job->launch->accesses[i];
        if (access->array == array && access->level_strides && access->level_strides[level])
            return true;
    }
    return bundles[array].has_formula && mc_formula_follows(job, array, level);
}

bool mc_bundle_moves(const struct mc_job *job, const struct mc_bundle *bundles, int leader,
                     int level)
{
    for (int a = leader; a < job->launch->array_count; a++) {
        const struct mc_array *array = &job->launch->arrays[a];
        if (bundles[a].leader != leader)
            continue;
        if (array_moves(job, bundles, a, level) ||
            (array->flags & MC_ARRAY_LINKED && array_moves(job, bundles, array->parent, level)))
            return true;
    }
    return false;
}
