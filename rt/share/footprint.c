#include "rt/share/footprint.h"

#include "rt/data/mirror.h"
#include "rt/data/residency.h"
#include "rt/job/table.h"

static void add_rows(struct mc_footprint *footprint, const struct mc_region *region)
{
    for (long r = 0; r < region->table->rows.count; r++) {
        const struct mc_row *row = &region->table->rows.items[r];
        mc_ranges_add(&footprint->needed, mc_row_span(region, row, region->span));
        mc_ranges_add(&footprint->written, mc_row_span(region, row, region->written));
    }
}

void mc_add_to_footprint(struct mc_footprint *footprint, const struct mc_job *part, int array)
{
    if (part->regions[array].table) {
        add_rows(footprint, &part->regions[array]);
        return;
    }
    for (int i = 0; i < part->launch->access_count; i++) {
        const struct mc_access *access = &part->launch->accesses[i];
        if (access->array == array && !mc_only_overwrites(part, i))
            mc_ranges_add(&footprint->needed, part->touches[i].span);
        if (access->array == array && access->flags & (MC_WRITE | MC_ATOMIC))
            mc_ranges_add(&footprint->written, part->touches[i].span);
    }
}

void mc_free_footprint(struct mc_footprint *footprint)
{
    mc_ranges_free(&footprint->needed);
    mc_ranges_free(&footprint->written);
}

static void for_other_devices(const struct mc_ranges *set, const struct mc_device *device,
                              void (*act)(struct mc_mirror *mirror, struct mc_span span))
{
    MC_EACH_SPAN (span, set, MC_EVERYWHERE)
        MC_EACH_MIRROR (mirror, span)
            if (mirror->device != device)
                act(mirror, span);
}

/* Copies that are current on the host too may stay for now: their device's part may want them. */
static void forget_dirty(struct mc_mirror *mirror, struct mc_span span)
{
    MC_EACH_SPAN (dirty, &mirror->dirty, span)
        mc_mirror_invalidate(mirror, dirty);
}

void mc_fetch_footprint(const struct mc_footprint *footprint, const struct mc_device *device)
{
    for_other_devices(&footprint->needed, device, mc_mirror_download);
}

void mc_discard_other_writes(const struct mc_footprint *footprint, const struct mc_device *device)
{
    for_other_devices(&footprint->written, device, forget_dirty);
}

void mc_invalidate_other_copies(const struct mc_footprint *footprint,
                                const struct mc_device *device)
{
    for_other_devices(&footprint->written, device, mc_mirror_invalidate);
}
