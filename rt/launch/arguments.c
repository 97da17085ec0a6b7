#include "rt/launch/arguments.h"

#include "rt/data/mirror.h"
#include "rt/job/table.h"
#include "rt/launch/workspace.h"

static void add_value(struct mc_arguments *list, const void *bytes, long size)
{
    list->items[list->count++] = (struct mc_argument){MC_ARGUMENT_VALUE, bytes, size};
}

static void add_buffer(struct mc_arguments *list, const struct mc_buffer *buffer)
{
    list->items[list->count++] = (struct mc_argument){MC_ARGUMENT_BUFFER, buffer->memory, 0};
}

static void add_pointer(struct mc_arguments *list, const struct mc_buffer *buffer, long offset)
{
    list->items[list->count++] =
        (struct mc_argument){MC_ARGUMENT_POINTER, buffer ? buffer->memory : NULL, offset};
}

static void add_array(struct mc_arguments *list, const struct mc_run *run, int array)
{
    const struct mc_region *region = &run->job->regions[array];
    const struct mc_buffer *nothing = mc_workspace_of(run)->nothing;
    const struct mc_table *table = region->table;
    if (region->location) {
        add_pointer(list, region->location->buffer, region->location->offset);
        if (mc_array_is(run->job, array, MC_ARRAY_LINKED))
            add_pointer(list, region->location->buffer, region->location->links_offset);
    } else if (table) {
        add_pointer(list, table->pool ? table->pool : nothing, table->pool_offset);
        add_pointer(list, table->links, table->links_offset);
    } else if (region->mirror) {
        add_pointer(list, region->mirror->buffer,
                    mc_device_offset(region->mirror, region->pointer));
    } else {
        add_pointer(list, region->pointer ? nothing : NULL, region->pointer & (MC_ALIGNMENT - 1));
    }
}

static struct mc_span bounds_of(const struct mc_region *region)
{
    if (region->location)
        return region->location->bounds;
    return region->mirror
               ? mc_shift(mc_clip(region->mirror->window, region->span), -region->pointer)
               : (struct mc_span){0};
}

int mc_most_arguments(const struct mc_run *run)
{
    const struct mc_launch *launch = run->job->launch;
    return 2 * run->shape.level_count + 4 * launch->array_count + launch->value_count +
           run->shape.choice->table_count + MC_MAX_SCRATCH + 3;
}

void mc_add_arguments(struct mc_arguments *list, const struct mc_run *run)
{
    const struct mc_launch *launch = run->job->launch;
    const struct mc_shape *shape = &run->shape;
    for (int l = 0; l < shape->level_count; l++) {
        if (shape->levels[l].index_size == sizeof(int))
            add_value(list, &list->levels[l].narrow_first, sizeof(int));
        else
            add_value(list, &list->levels[l].wide_first, sizeof(long));
        add_value(list, &list->levels[l].count, sizeof(int));
    }
    for (int a = 0; a < launch->array_count; a++)
        if (!mc_array_is(run->job, a, MC_ARRAY_WATCHED))
            add_array(list, run, a);
    for (int v = 0; v < launch->value_count; v++)
        add_value(list, launch->values[v].bytes, (long)launch->values[v].size);
    for (int i = 0; i < shape->choice->scratch_count; i++)
        add_buffer(list, mc_workspace_of(run)->scratches[i]);
    for (unsigned long rest = shape->kernel->bounded_arrays; rest; rest &= rest - 1) {
        int a = __builtin_ctzl(rest);
        list->bounds[a] = bounds_of(&run->job->regions[a]);
        add_value(list, &list->bounds[a].low, sizeof(long));
        add_value(list, &list->bounds[a].high, sizeof(long));
    }
    for (int t = 0; t < shape->choice->table_count; t++)
        add_value(list, shape->choice->tables[t].bytes, (long)shape->choice->tables[t].size);
    if (launch->loop->asserts)
        add_buffer(list, mc_workspace_of(run)->failure);
}

bool mc_arguments_fit(const struct mc_run *run)
{
    struct mc_level_values levels[run->shape.level_count];
    struct mc_span bounds[run->job->launch->array_count + 1];
    struct mc_argument items[mc_most_arguments(run)];
    struct mc_arguments list = {items, 0, levels, bounds};
    mc_add_arguments(&list, run);
    long bytes = run->shape.kernel->combine ? 2 * sizeof(int) : 0;
    for (const struct mc_argument *argument = items; argument < items + list.count; argument++) {
        long size = argument->kind == MC_ARGUMENT_VALUE     ? argument->size
                    : argument->kind == MC_ARGUMENT_POINTER ? run->job->device->limits.pointer_bytes
                                                            : (long)sizeof(void *);
        long alignment = mc_max(mc_min(size & -size, sizeof(long)), 1);
        bytes = ((bytes + alignment - 1) & -alignment) + size;
    }
    return bytes <= run->job->device->limits.parameter_bytes;
}
