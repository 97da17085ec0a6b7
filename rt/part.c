#include "rt/part.h"

#include "rt/box.h"
#include "rt/shape.h"

struct part {
    struct mc_job job;
    struct mc_launch launch;
    struct mc_level *levels; /* The launch's, and then those of each choice that has its own. */
    struct mc_access *accesses;
    struct mc_choice *choices;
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

/* `levels` has room for the choice's own. */
static struct mc_choice narrow_choice(const struct mc_launch *whole, int index,
                                      const struct mc_span *box, struct mc_level *levels)
{
    const struct mc_choice *choice = &whole->choices[index];
    struct mc_choice narrow = *choice;
    for (int own = 0; own < choice->level_count; own++) {
        struct mc_level level = choice->levels[own];
        levels[own] = level.follows ? narrow_level(level, box[level.follows - 1]) : level;
        narrow.levels = levels;
    }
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

static void narrow_launch(struct part *part, const struct mc_launch *whole,
                          const struct mc_span *box)
{
    int level_count = whole->level_count, kernel_count = whole->loop->kernel_count;
    for (int k = 0; k < kernel_count; k++)
        level_count += whole->choices[k].level_count;
    part->launch = *whole;
    part->launch.levels = part->levels = mc_allocate(level_count * sizeof *part->levels);
    part->launch.choices = part->choices = mc_allocate((kernel_count + 1) * sizeof *part->choices);
    part->launch.accesses = part->accesses =
        mc_allocate((whole->access_count + 1) * sizeof *part->accesses);

    struct mc_level *next = part->levels;
    for (int l = 0; l < whole->level_count; l++)
        *next++ = narrow_level(whole->levels[l], box[l]);
    for (int k = 0; k < kernel_count; k++) {
        part->choices[k] = narrow_choice(whole, k, box, next);
        next += whole->choices[k].level_count;
    }
    for (int i = 0; i < whole->access_count; i++) {
        struct mc_access *access = &part->accesses[i];
        *access = whole->accesses[i];
        for (int l = 0; access->level_strides && l < whole->level_count; l++)
            access->offset =
                mc_plus(access->offset, mc_times(access->level_strides[l], box[l].low));
    }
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
    const struct mc_launch *launch = whole->launch;
    struct part *part = mc_allocate(sizeof *part);
    struct mc_job *job = &part->job;
    narrow_launch(part, launch, box);
    job->launch = &part->launch;
    job->regions = mc_allocate((launch->array_count + 1) * sizeof *job->regions);
    job->touches = mc_allocate((launch->access_count + 1) * sizeof *job->touches);
    for (int a = 0; a < launch->array_count; a++) {
        job->regions[a] = whole->regions[a];
        job->regions[a].table = NULL;
        job->regions[a].mirror = NULL;
    }
    for (int i = 0; i < launch->access_count; i++)
        job->touches[i] = narrow_touch(job, i, whole->touches[i]);
    mc_sum_up_regions(job);
    return job;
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
