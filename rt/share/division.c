#include "rt/share/division.h"

#include <string.h>

#include "rt/data/mirror.h"
#include "rt/job/table.h"
#include "rt/launch/part.h"
#include "rt/share/members.h"

static bool add_portion(struct mc_division *division, const struct mc_job *whole, int member,
                        struct mc_span counters)
{
    const struct mc_launch *launch = whole->launch;
    struct mc_span box[launch->level_count];
    mc_whole_box(launch, box);
    box[division->level] = counters;
    struct mc_portion *portion = &division->portions[division->portion_count++];
    *portion = (struct mc_portion){member, counters, .job = mc_part_of(whole, box)};
    portion->job->device = mc_member_device(member);
    portion->shadows = mc_allocate(launch->array_count * sizeof *portion->shadows);
    portion->arrays = mc_allocate(launch->array_count * sizeof *portion->arrays);
    for (int a = 0; a < launch->array_count; a++)
        portion->arrays[a] = launch->arrays[a];
    portion->launch = *portion->job->launch;
    portion->launch.arrays = portion->arrays;
    portion->job->launch = &portion->launch;
    return mc_find_tables(portion->job);
}

/* Whether the first part writes where the second writes too, or looks atomically. */
static bool both_update(const struct mc_job *first, const struct mc_job *second, int array)
{
    const struct mc_launch *launch = first->launch;
    for (int i = 0; i < launch->access_count; i++) {
        if (launch->accesses[i].array != array || !(launch->accesses[i].flags & MC_WRITE))
            continue;
        for (int j = 0; j < launch->access_count; j++)
            if (launch->accesses[j].array == array &&
                launch->accesses[j].flags & (MC_WRITE | MC_ATOMIC) &&
                mc_meet(first->touches[i].span, second->touches[j].span))
                return true;
    }
    return false;
}

static bool needs_merging(struct mc_division *division, int array)
{
    MC_EACH_PORTION (first, division)
        MC_EACH_PORTION (second, division)
            if (first != second && both_update(first->job, second->job, array))
                return true;
    return false;
}

/* What this finds, the test of each array has not: rows, and one array under two names. */
static bool find_footprints(struct mc_division *division, const struct mc_job *whole)
{
    MC_EACH_PORTION (portion, division) {
        for (int a = 0; a < whole->launch->array_count; a++)
            if (!division->is_merged[a])
                mc_add_to_footprint(&portion->footprint, portion->job, a);
        MC_EACH_SPAN (span, &portion->footprint.written, MC_EVERYWHERE) {
            if (mc_ranges_meet(&division->written, span))
                return false;
            mc_ranges_add(&division->written, span);
        }
        for (int a = 0; a < whole->launch->array_count; a++)
            if (division->is_merged[a] &&
                mc_ranges_meet(&portion->footprint.needed, whole->regions[a].span))
                return false;
    }
    return true;
}

bool mc_divide_job(struct mc_division *division, struct mc_job *whole, const struct mc_cut *cut)
{
    const struct mc_launch *launch = whole->launch;
    division->level = cut->level;
    division->count = launch->levels[cut->level].count;
    division->is_merged = mc_allocate(launch->array_count * sizeof(bool));
    for (int m = 0; m < mc_member_count(); m++)
        if (!mc_is_empty(cut->counters[m]) && !add_portion(division, whole, m, cut->counters[m]))
            return mc_refuse(whole, "the rows of one of its parts cannot be found");
    for (int a = 0; a < launch->array_count; a++) {
        division->is_merged[a] =
            !mc_array_is(whole, a, MC_ARRAY_LINKED) && needs_merging(division, a);
        const char *why = division->is_merged[a] ? mc_why_no_shadow(whole, a) : NULL;
        if (why)
            return mc_refuse(whole, "'%s' %s", launch->arrays[a].name, why);
    }
    return find_footprints(division, whole) ||
           mc_refuse(whole, "its parts may write the same rows, or the same array by two names");
}

#define EACH_SHADOW(shadow, portion)                                            \
    for (struct mc_shadow *shadow = (portion)->shadows;                         \
         shadow < (portion)->shadows + (portion)->launch.array_count; shadow++) \
        if (shadow->block)

void mc_free_division(struct mc_division *division)
{
    MC_EACH_PORTION (portion, division) {
        EACH_SHADOW (shadow, portion)
            mc_free_shadow(shadow);
        mc_free_footprint(&portion->footprint);
        mc_free_part(portion->job);
        mc_free(portion->arrays);
        mc_free(portion->shadows);
    }
    mc_ranges_free(&division->written);
    mc_free(division->is_merged);
}

static bool is_last(const struct mc_division *division, const struct mc_portion *portion)
{
    return portion->counters.high == division->count;
}

/* The CPU works in place. Yet it may run another part later, so a last value is kept aside. */
static bool needs_shadow(const struct mc_division *division, const struct mc_portion *portion,
                         int array)
{
    return division->is_merged[array] && !mc_is_empty(portion->job->regions[array].span) &&
           (portion->job->device || portion->arrays[array].merge.how == MC_MERGE_LAST);
}

void mc_prepare_division(struct mc_division *division)
{
    MC_EACH_PORTION (portion, division) {
        mc_fetch_footprint(&portion->footprint, portion->job->device);
        for (int a = 0; a < portion->launch.array_count; a++)
            if (division->is_merged[a])
                mc_claim(MC_HOST_WRITES, portion->job->regions[a].span);
    }
    mc_flush_transfers(MC_TO_HOST);
    MC_EACH_PORTION (portion, division) {
        mc_discard_other_writes(&portion->footprint, portion->job->device);
        for (int a = 0; a < portion->launch.array_count; a++)
            if (needs_shadow(division, portion, a))
                mc_make_shadow(&portion->shadows[a], portion->job, portion->arrays, a);
    }
}

void mc_fetch_shadows(const struct mc_portion *portion)
{
    EACH_SHADOW (shadow, portion)
        mc_claim(MC_HOST_READS, mc_shadow_span(shadow));
}

void mc_adopt_portion(const struct mc_division *division, struct mc_portion *portion)
{
    EACH_SHADOW (shadow, portion) {
        if (shadow->merge.how == MC_MERGE_LAST && is_last(division, portion))
            memcpy(shadow->bytes, mc_pointer(shadow->home.low), mc_length(shadow->home));
        else
            mc_free_shadow(shadow);
    }
}

void mc_merge_division(struct mc_division *division)
{
    MC_EACH_PORTION (portion, division)
        EACH_SHADOW (shadow, portion)
            if (shadow->merge.how != MC_MERGE_LAST || is_last(division, portion))
                mc_merge_shadow(shadow);
}
