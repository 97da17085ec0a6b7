#include "rt/job/table.h"

#include <stdlib.h>
#include <string.h>

#include "rt/data/mirror.h"
#include "rt/process/process.h"

/* A multigrid cycle has a table for each level, array, depth and loop. */
enum { MOST_TABLES = 512, POINTER_BYTES = sizeof(void *), NEVER = -1 };

static MC_LIST(struct mc_table *) tables;
static struct mc_table wanted; /* The key that is being looked up. */

struct mc_span mc_row_span(const struct mc_region *region, const struct mc_row *row,
                           struct mc_span span)
{
    if (mc_is_empty(span) || mc_is_empty(row->object.span))
        return (struct mc_span){0};
    span = mc_shift(span, row->pointer);
    if (region->may_wrap && !mc_covers(row->object.span, span))
        return row->object.span;
    return mc_clip(span, row->object.span);
}

struct mc_mirror *mc_row_mirror(const struct mc_table *table, long index)
{
    struct mc_row *row = &table->rows.items[index];
    if (mc_is_empty(row->object.span))
        return NULL;
    if (row->mirror && row->found_at == mc_row_drops)
        return mc_mirror_in_use(row->mirror);
    row->mirror = mc_mirror_of(table->device, row->object);
    row->mirror->is_row = true;
    row->found_at = mc_row_drops;
    return row->mirror;
}

/* ---- Which slots the loop may read */

/* Whether an access of the parent may read a slot, and not only other members of its elements. */
static bool may_read_slots(const struct mc_job *job, int index, long slot_offset)
{
    const struct mc_access *access = &job->launch->accesses[index];
    long stride = wanted.stride;
    if (!job->touches[index].has_box)
        return true;
    for (int l = 0; access->level_strides && l < job->launch->level_count; l++)
        if (access->level_strides[l] % stride != 0)
            return true;
    for (int i = 0; i < access->inner_count; i++)
        if (access->inner[i].stride % stride != 0)
            return true;
    long first = slot_offset + mc_round_up(access->offset - slot_offset, stride);
    return first + POINTER_BYTES <= access->offset + access->size;
}

/* Adds the slots that lie in `span`, given the address of any one. Rows cut from one block give
 * runs that adjoin or repeat, and those are joined. */
static void add_slots(struct mc_span span, long any_slot)
{
    if (mc_is_empty(span))
        return;
    long stride = wanted.stride, first = any_slot + mc_round_up(span.low - any_slot, stride);
    long end = first + (mc_divide_down(span.high - POINTER_BYTES - first, stride) + 1) * stride;
    if (first >= end)
        return;
    if (wanted.slots.count > 0) {
        struct mc_slots last = wanted.slots.items[wanted.slots.count - 1];
        long last_end = last.first + last.count * stride;
        if ((first - last.first) % stride == 0 && first <= last_end && last.first <= end) {
            first = mc_min(first, last.first);
            end = mc_max(end, last_end);
            wanted.slots.count--;
        }
    }
    MC_PUSH(wanted.slots, (struct mc_slots){first, (end - first) / stride});
}

static void add_read_slots(const struct mc_job *job, int parent_index, long slot_offset)
{
    const struct mc_region *parent = &job->regions[parent_index];
    struct mc_span read = {0};
    for (int i = 0; i < job->launch->access_count; i++)
        if (job->launch->accesses[i].array == parent_index && may_read_slots(job, i, slot_offset))
            read = mc_hull(read, job->touches[i].span);
    if (!parent->table)
        add_slots(read, parent->pointer + slot_offset);
    for (long r = 0; parent->table && r < parent->table->rows.count; r++) {
        const struct mc_row *row = &parent->table->rows.items[r];
        add_slots(mc_row_span(parent, row, read), row->pointer + slot_offset);
    }
}

static void describe(const struct mc_job *job, int index)
{
    const struct mc_array *array = &job->launch->arrays[index];
    const struct mc_region *parent = &job->regions[array->parent];
    wanted.origin = parent->table ? parent->table->serial : parent->pointer;
    wanted.device = job->device;
    wanted.stride = array->slot_stride ? labs(array->slot_stride) : MC_FAR / 2;
    wanted.is_touched = !mc_is_empty(job->regions[index].span);
    wanted.slots.count = 0;
    for (long k = 0; k <= array->more_slots; k++)
        add_read_slots(job, array->parent, array->slot_offset + k * POINTER_BYTES);
}

static void fetch_slots(void)
{
    for (long i = 0; i < wanted.slots.count; i++) {
        struct mc_slots slots = wanted.slots.items[i];
        long last = slots.first + (slots.count - 1) * wanted.stride;
        mc_claim(MC_HOST_READS, (struct mc_span){slots.first, last + POINTER_BYTES});
    }
    mc_flush_transfers(MC_TO_HOST);
}

/* ---- The tables that are remembered */

static long pointer_in(long slot)
{
    long pointer;
    memcpy(&pointer, mc_pointer(slot), sizeof pointer);
    return pointer;
}

static bool is_wanted(const struct mc_table *table)
{
    return table->origin == wanted.origin && table->device == wanted.device &&
           table->stride == wanted.stride && table->is_touched == wanted.is_touched &&
           table->slots.count == wanted.slots.count &&
           (wanted.slots.count == 0 || !memcmp(table->slots.items, wanted.slots.items,
                                               wanted.slots.count * sizeof *wanted.slots.items));
}

/* The rows of a placed table have mirrors, and the end of any would have counted as a move. */
static bool still_holds(const struct mc_table *table)
{
    if (table->placed_at != mc_row_moves && table->objects_version != mc_objects_version())
        return false;
    for (long r = 0; r < table->rows.count; r++)
        if (pointer_in(table->rows.items[r].slot) != table->rows.items[r].pointer)
            return false;
    return true;
}

static void forget(long index)
{
    struct mc_table *table = tables.items[index];
    tables.items[index] = tables.items[--tables.count];
    if (!mc_why_device_is_gone())
        mc_buffer_release(table->links);
    mc_free(table->slots.items);
    mc_free(table->rows.items);
    mc_free(table);
}

void mc_forget_idle_tables(void)
{
    for (long i = tables.count - 1; i >= 0; i--)
        if (tables.items[i]->last_use < mc_launch_number)
            forget(i);
}

static void forget_oldest(void)
{
    long oldest = 0;
    for (long i = 1; i < tables.count; i++)
        if (tables.items[i]->last_use < tables.items[oldest]->last_use)
            oldest = i;
    if (tables.items[oldest]->last_use < mc_launch_number)
        forget(oldest);
}

static bool add_row(struct mc_table *table, const struct mc_region *region, long slot)
{
    struct mc_row row = {.slot = slot, .pointer = pointer_in(slot)};
    bool is_followed = table->is_touched && row.pointer;
    if (is_followed && (row.pointer < 0 || row.pointer >= MC_FAR))
        return false;
    if (is_followed) {
        struct mc_span hull = {0}, before = {0};
        if (mc_length(region->span) < MC_FAR && !region->may_wrap)
            hull = mc_shift(region->span, row.pointer);
        if (table->rows.count > 0)
            before = table->rows.items[table->rows.count - 1].object.span;
        row.object = mc_holds(before, row.pointer) && mc_covers(before, hull)
                         ? table->rows.items[table->rows.count - 1].object
                         : mc_object_reached(row.pointer, hull);
    }
    table->has_transient_rows |= row.object.is_transient;
    MC_PUSH(table->rows, row);
    return !is_followed || !mc_is_empty(row.object.span);
}

static struct mc_table *make_table(const struct mc_region *region)
{
    static long serials;
    if (tables.count >= MOST_TABLES)
        forget_oldest();
    struct mc_table *table = mc_allocate(sizeof *table);
    *table = wanted;
    wanted = (struct mc_table){0};
    table->serial = ++serials;
    table->objects_version = mc_objects_version();
    table->placed_at = table->current_at = NEVER;
    MC_PUSH(tables, table);
    for (long i = 0; i < table->slots.count; i++)
        for (long k = 0; k < table->slots.items[i].count; k++)
            if (!add_row(table, region, table->slots.items[i].first + k * table->stride)) {
                forget(tables.count - 1);
                return NULL;
            }
    return table;
}

static struct mc_table *find_table(const struct mc_job *job, int index)
{
    describe(job, index);
    fetch_slots();
    for (long i = 0; i < tables.count; i++) {
        struct mc_table *table = tables.items[i];
        if (!is_wanted(table))
            continue;
        if (table->last_use == mc_launch_number || still_holds(table))
            return table;
        forget(i);
        break;
    }
    return make_table(&job->regions[index]);
}

bool mc_find_tables(struct mc_job *job)
{
    for (int a = 0; a < job->launch->array_count; a++) {
        const struct mc_array *array = &job->launch->arrays[a];
        if (!(array->flags & MC_ARRAY_LINKED))
            continue;
        struct mc_table *table = job->regions[a].table = find_table(job, a);
        if (!table)
            return mc_refuse(job,
                             "a pointer in '%s' leads to memory whose extent is unknown: let each "
                             "point to an array or an allocation, or be null",
                             job->launch->arrays[array->parent].name);
        table->last_use = mc_launch_number;
    }
    return true;
}
