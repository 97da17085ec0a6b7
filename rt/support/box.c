#include "rt/support/box.h"

static long saturate(struct mc_box *box, __int128 value)
{
    if (value > -MC_FAR && value < MC_FAR)
        return (long)value;
    box->is_vague = true;
    return value < 0 ? -MC_FAR : MC_FAR;
}

void mc_box_begin(struct mc_box *box, long base, long offset, long size)
{
    box->is_vague = false;
    box->dimension_count = 0;
    box->size = size;
    /* The first address wraps around, as the program's own arithmetic does. */
    long start = (long)((unsigned long)base + (unsigned long)offset);
    box->hull.low = saturate(box, start);
    box->hull.high = saturate(box, (__int128)start + size);
}

void mc_box_add(struct mc_box *box, long stride, long count)
{
    if (count <= 0)
        box->size = 0;
    if (count <= 1 || stride == 0)
        return;
    __int128 reach = (__int128)stride * (count - 1);
    if (stride < 0)
        box->hull.low = saturate(box, box->hull.low + reach);
    else
        box->hull.high = saturate(box, box->hull.high + reach);
    if (box->dimension_count == MC_BOX_DIMENSIONS)
        box->is_vague = true;
    if (box->is_vague)
        return;

    struct mc_extent added = {stride < 0 ? -stride : stride, count};
    int place = box->dimension_count++;
    for (; place > 0 && box->dimensions[place - 1].stride > added.stride; place--)
        box->dimensions[place] = box->dimensions[place - 1];
    box->dimensions[place] = added;
}

void mc_box_finish(struct mc_box *box)
{
    if (box->size <= 0)
        box->hull = (struct mc_span){0};
    if (box->size <= 0 || box->is_vague)
        return;
    int kept = 0;
    for (int i = 0; i < box->dimension_count; i++) {
        struct mc_extent dimension = box->dimensions[i];
        if (dimension.stride <= box->size)
            box->size += dimension.stride * (dimension.count - 1);
        else
            box->dimensions[kept++] = dimension;
    }
    box->dimension_count = kept;
}

void mc_box_of_access(struct mc_box *box, const struct mc_launch *launch,
                      const struct mc_access *access, long base)
{
    mc_box_begin(box, base, access->offset, access->size);
    for (int l = 0; access->level_strides && l < launch->level_count; l++)
        mc_box_add(box, access->level_strides[l], launch->levels[l].count);
    for (int i = 0; i < access->inner_count; i++)
        mc_box_add(box, access->inner[i].stride, access->inner[i].count);
    mc_box_finish(box);
}
