#include "rt/launch/part.h"

#include "rt/launch/shape.h"
#include "rt/support/box.h"

/* Its tables hold the launch's levels or accesses, then those of each choice that has its own. */
struct part {
    struct mc_job job;
    struct mc_launch launch;
    struct mc_choice *choices;
    struct mc_level *levels;
    struct mc_access *accesses;
    int level_count, access_count; /* Those that are in use. */
};

void mc_whole_box(const struct mc_launch *launch, struct mc_span *box)
{
    for (int l = 0; l < launch->level_count; l++)
        box[l] = (struct mc_span){0, launch->levels[l].count};
}

/* The level of a choice's grid that has the same index as one of the launch's; or null. */
static const struct mc_level *follower(const struct mc_launch *launch,
                                       const struct mc_choice *choice, int level)
{
    if (!choice->levels)
        return &launch->levels[level];
    for (int own = 0; own < choice->level_count; own++)
        if (choice->levels[own].follows == level + 1)
            return &choice->levels[own];
    return NULL;
}

long mc_aligned_cut(const struct mc_launch *launch, int level, long counter)
{
    for (int k = 0; k < launch->loop->kernel_count && counter > 0; k++) {
        const struct mc_level *own = follower(launch, &launch->choices[k], level);
        if (own && launch->choices[k].suits)
            return mc_round_up(counter + own->lead, MC_SLICE_UNIT) - own->lead;
    }
    return counter;
}

/* Only the first part has the lead. */
static struct mc_level narrow_level(struct mc_level level, struct mc_span counters)
{
    if (counters.low > 0) {
        level.first = mc_plus(level.first, mc_times(level.step, level.lead + counters.low));
        level.lead = 0;
    }
    level.count = level.lead + mc_length(counters);
    return level;
}

/* For a grid whose counters in the part start at `starts`. */
static const struct mc_access *add_accesses(struct part *part, const struct mc_access *accesses,
                                            int count, const long *starts, int level_count)
{
    struct mc_access *moved = part->accesses + part->access_count;
    part->access_count += count;
    for (int i = 0; i < count; i++) {
        moved[i] = accesses[i];
        for (int l = 0; moved[i].level_strides && l < level_count; l++)
            moved[i].offset =
                mc_plus(moved[i].offset, mc_times(moved[i].level_strides[l], starts[l]));
    }
    return count > 0 ? moved : NULL;
}

static void narrow_own_grid(struct part *part, struct mc_choice *choice, const struct mc_span *box)
{
    struct mc_level *levels = part->levels + part->level_count;
    long starts[choice->level_count];
    part->level_count += choice->level_count;
    for (int own = 0; own < choice->level_count; own++) {
        struct mc_level level = choice->levels[own];
        levels[own] = level.follows ? narrow_level(level, box[level.follows - 1]) : level;
        starts[own] = level.follows ? box[level.follows - 1].low : 0;
    }
    choice->levels = levels;
    choice->accesses =
        add_accesses(part, choice->accesses, choice->access_count, starts, choice->level_count);
}

static struct mc_choice narrow_choice(struct part *part, const struct mc_launch *whole, int index,
                                      const struct mc_span *box)
{
    const struct mc_choice *choice = &whole->choices[index];
    struct mc_choice narrow = *choice;
    if (choice->levels)
        narrow_own_grid(part, &narrow, box);
    bool is_plain = index == whole->loop->kernel_count - 1;
    for (int l = 0; l < whole->level_count; l++) {
        const struct mc_level *own = follower(whole, choice, l);
        if (!own)
            narrow.suits &= mc_length(box[l]) == whole->levels[l].count;
        else if (box[l].low > 0 && !is_plain)
            narrow.suits &= (own->lead + box[l].low) % MC_SLICE_UNIT == 0;
    }
    return narrow;
}

/* Its launch has the same tables as `launch`, and room for its own. Its touches are unset. */
static struct part *new_part(const struct mc_job *whole, const struct mc_launch *launch)
{
    int level_count = launch->level_count, access_count = launch->access_count;
    for (int k = 0; k < launch->loop->kernel_count; k++) {
        level_count += launch->choices[k].level_count;
        access_count += launch->choices[k].access_count;
    }
    struct part *part = mc_allocate(sizeof *part);
    part->launch = *launch;
    part->choices = mc_allocate(launch->loop->kernel_count * sizeof *part->choices);
    part->levels = mc_allocate(level_count * sizeof *part->levels);
    part->accesses = mc_allocate(access_count * sizeof *part->accesses);
    part->job.launch = &part->launch;
    part->job.device = whole->device;
    part->job.touches = mc_allocate(launch->access_count * sizeof *part->job.touches);
    part->job.regions = mc_allocate(launch->array_count * sizeof *part->job.regions);
    for (int a = 0; a < launch->array_count; a++) {
        part->job.regions[a] = whole->regions[a];
        part->job.regions[a].table = NULL;
        part->job.regions[a].mirror = NULL;
    }
    return part;
}

static void narrow_launch(struct part *part, const struct mc_launch *whole,
                          const struct mc_span *box)
{
    long starts[whole->level_count];
    for (int l = 0; l < whole->level_count; l++) {
        part->levels[part->level_count++] = narrow_level(whole->levels[l], box[l]);
        starts[l] = box[l].low;
    }
    part->launch.levels = part->levels;
    part->launch.accesses =
        add_accesses(part, whole->accesses, whole->access_count, starts, whole->level_count);
    part->launch.choices = part->choices;
    for (int k = 0; k < whole->loop->kernel_count; k++)
        part->choices[k] = narrow_choice(part, whole, k, box);
}

/* The whole touch has been clipped to its fence and its object, which hold for a part too. */
static struct mc_touch narrow_touch(const struct mc_job *part, int index, struct mc_touch whole)
{
    const struct mc_access *access = &part->launch->accesses[index];
    bool is_linked = mc_array_is(part, access->array, MC_ARRAY_LINKED);
    if (!whole.has_box || (is_linked && access->flags & MC_MAY_WRAP))
        return whole;
    struct mc_box box;
    mc_box_of_access(&box, part->launch, access, part->regions[access->array].pointer);
    struct mc_span span = mc_clip(box.hull, whole.span);
    if (mc_is_empty(span))
        return (struct mc_touch){0};
    bool is_solid = !is_linked && mc_is_certain(access) && mc_box_is_dense(&box);
    return (struct mc_touch){span, .has_box = true, .is_solid = is_solid};
}

struct mc_job *mc_part_of(const struct mc_job *whole, const struct mc_span *box)
{
    struct part *part = new_part(whole, whole->launch);
    narrow_launch(part, whole->launch, box);
    for (int i = 0; i < whole->launch->access_count; i++)
        part->job.touches[i] = narrow_touch(&part->job, i, whole->touches[i]);
    mc_sum_up_regions(&part->job);
    return &part->job;
}

/* One of a kernel's own accesses lies within what the job has found for its array. */
static struct mc_touch own_touch(const struct mc_job *part, int index)
{
    const struct mc_access *access = &part->launch->accesses[index];
    const struct mc_region *region = &part->regions[access->array];
    struct mc_box box;
    mc_box_of_access(&box, part->launch, access, region->pointer);
    struct mc_touch all = {access->flags & MC_WRITE ? region->written : region->span,
                           .has_box =
                               !(access->flags & (MC_UNBOUNDED | MC_MAY_WRAP)) && !box.is_vague};
    return narrow_touch(part, index, all);
}

struct mc_job *mc_regrid(const struct mc_job *whole, int kernel)
{
    const struct mc_choice *choice = &whole->launch->choices[kernel];
    struct mc_launch launch = *whole->launch;
    launch.level_count = choice->levels ? choice->level_count : launch.level_count;
    launch.accesses = choice->accesses ? choice->accesses : launch.accesses;
    launch.access_count = choice->accesses ? choice->access_count : launch.access_count;
    struct part *part = new_part(whole, &launch);
    part->launch.levels = part->levels;
    part->launch.choices = part->choices;
    part->choices[kernel] = *choice;
    part->choices[kernel].accesses = NULL;
    part->choices[kernel].access_count = 0;

    struct mc_level *own = part->levels + launch.level_count;
    for (int l = 0; l < launch.level_count; l++) {
        struct mc_level level = mc_levels_of(whole->launch, kernel)[l];
        part->levels[l] =
            (struct mc_level){mc_plus(level.first, mc_times(level.step, level.lead)), level.step,
                              level.count - level.lead, .index_size = level.index_size,
                              .follows = choice->levels ? level.follows : l + 1};
        if (choice->levels) {
            own[l] = level;
            own[l].follows = l + 1;
            part->choices[kernel].levels = own;
        }
    }
    for (int i = 0; i < launch.access_count; i++)
        part->job.touches[i] = choice->accesses ? own_touch(&part->job, i) : whole->touches[i];
    for (int a = 0; a < launch.array_count; a++)
        part->job.regions[a].table = whole->regions[a].table;
    mc_sum_up_regions(&part->job);
    return &part->job;
}

void mc_free_part(struct mc_job *job)
{
    struct part *part = (struct part *)job;
    mc_free(job->regions);
    mc_free(job->touches);
    mc_free(part->levels);
    mc_free(part->accesses);
    mc_free(part->choices);
    mc_free(part);
}
