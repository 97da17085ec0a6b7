#include "rt/share/cut.h"

#include "rt/launch/part.h"
#include "rt/launch/shape.h"
#include "rt/share/members.h"

enum {
    WRITE_WEIGHT = 4, /* Parts whose writes lie apart need no merging. */
    /* With fewer iterations for each member, a cut is exact rather than aligned. */
    ALIGNED_FROM = 4 * MC_SLICE_UNIT
};

/* The bytes that a cut of this level would divide among the parts; negative if it mostly runs down
 * through them. */
static double bytes_divided(const struct mc_job *job, int level)
{
    const struct mc_launch *launch = job->launch;
    double up = 0, down = 0;
    for (int i = 0; i < launch->access_count; i++) {
        const struct mc_access *access = &launch->accesses[i];
        if (!access->level_strides || !job->touches[i].has_box)
            continue;
        double hull = (double)mc_length(job->touches[i].span);
        double reach = (double)access->level_strides[level] * (double)launch->levels[level].count;
        if (2 * __builtin_fabs(reach) >= hull)
            *(reach > 0 ? &up : &down) += access->flags & MC_WRITE ? WRITE_WEIGHT * hull : hull;
    }
    return down > up ? -(up + down) : up + down;
}

/* A row's accesses say nothing of which level picks the row. It is nearly always the outermost. */
static int choose_level(const struct mc_job *job)
{
    const struct mc_launch *launch = job->launch;
    int best = 0;
    for (int level = 1; level < launch->loop->host_levels; level++)
        if (launch->levels[best].count == 1 ||
            (launch->levels[level].count > 1 && !mc_has_linked_arrays(launch) &&
             __builtin_fabs(bytes_divided(job, level)) > __builtin_fabs(bytes_divided(job, best))))
            best = level;
    return best;
}

void mc_cut_job(struct mc_cut *cut, const struct mc_job *job, const double *shares)
{
    *cut = (struct mc_cut){.level = choose_level(job)};
    int members = mc_member_count(), order[MC_MAX_DEVICES], sharers = 0;
    bool is_downward = bytes_divided(job, cut->level) < 0;
    for (int m = 0; m < members; m++)
        if (shares[is_downward ? members - 1 - m : m] > 0)
            order[sharers++] = is_downward ? members - 1 - m : m;

    long count = job->launch->levels[cut->level].count, low = 0;
    double passed = 0;
    for (int place = 0; place < sharers; place++) {
        int later = sharers - 1 - place;
        passed += shares[order[place]];
        long high = later ? (long)(passed * (double)count + 0.5) : count;
        if (later && mc_member_device(order[place + 1]) && count >= (long)sharers * ALIGNED_FROM)
            high = mc_aligned_cut(job->launch, cut->level, high - MC_SLICE_UNIT / 2);
        if (count >= sharers)
            high = mc_min(mc_max(high, low + 1), count - later);
        cut->counters[order[place]] = (struct mc_span){low, high};
        cut->part_count += high > low;
        low = high;
    }
}
