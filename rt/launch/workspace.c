#include "rt/launch/workspace.h"

#include "rt/data/eviction.h"
#include "rt/session/session.h"

static struct mc_workspace workspaces[MC_MAX_DEVICES];

struct mc_workspace *mc_workspace_of(const struct mc_run *run)
{
    return &workspaces[mc_device_number(run->job->device)];
}

/* No slice or piece has more work than the first slice. But under a cap on blocks a narrower one
 * may have more of them: 1 x 10 where the first has 4 x 2. */
static long scratch_bytes(const struct mc_run *run, int index)
{
    const struct mc_shape *shape = &run->shape;
    struct mc_shape uncapped = *shape;
    long counts[shape->level_count], grid[3];
    uncapped.most_blocks = MC_FAR;
    mc_slice_counts(shape, &run->job->device->limits, counts);
    mc_slice_grid(&uncapped, &run->job->device->limits, counts, grid);
    return mc_scratch_bytes(&shape->choice->scratch[index],
                            mc_min(mc_volume(grid), shape->most_blocks), mc_volume(shape->block));
}

long mc_workspace_bytes(const struct mc_run *run)
{
    long bytes =
        MC_ALIGNMENT + (run->job->launch->loop->asserts ? (long)sizeof(struct mc_failure) : 0);
    for (int i = 0; i < run->shape.choice->scratch_count; i++)
        bytes = mc_min(bytes + mc_round_up(scratch_bytes(run, i), MC_ALIGNMENT), MC_FAR);
    return bytes;
}

static bool reserve(const struct mc_run *run, struct mc_buffer **buffer, long bytes)
{
    if (*buffer && (*buffer)->bytes >= bytes)
        return true;
    mc_buffer_release(*buffer);
    *buffer = mc_make_room(run->job->device, bytes);
    return *buffer;
}

bool mc_reserve_workspace(const struct mc_run *run)
{
    struct mc_workspace *workspace = mc_workspace_of(run);
    for (int i = 0; i < run->shape.choice->scratch_count; i++)
        if (!reserve(run, &workspace->scratches[i], scratch_bytes(run, i)))
            return false;
    for (int a = 0; a < run->job->launch->array_count; a++) {
        const struct mc_region *region = &run->job->regions[a];
        bool may_be_untouched = region->table || mc_is_empty(region->span);
        if (may_be_untouched && !reserve(run, &workspace->nothing, MC_ALIGNMENT))
            return false;
    }
    return !run->job->launch->loop->asserts ||
           reserve(run, &workspace->failure, sizeof(struct mc_failure));
}

void mc_release_workspace(const struct mc_device *device)
{
    struct mc_workspace *workspace = &workspaces[mc_device_number(device)];
    for (int i = 0; i < MC_MAX_SCRATCH; i++)
        mc_buffer_release(workspace->scratches[i]);
    mc_buffer_release(workspace->failure);
    mc_buffer_release(workspace->nothing);
    *workspace = (struct mc_workspace){0};
}
