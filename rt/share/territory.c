#include "rt/share/territory.h"

#include "rt/data/mirror.h"
#include "rt/data/residency.h"
#include "rt/job/table.h"

static void add_rows(struct mc_territory *territory, const struct mc_region *region)
{
    for (long r = 0; r < region->table->rows.count; r++) {
        const struct mc_row *row = &region->table->rows.items[r];
        mc_ranges_add(&territory->needed, mc_row_span(region, row, region->span));
        mc_ranges_add(&territory->written, mc_row_span(region, row, region->written));
    }
}

void mc_add_to_territory(struct mc_territory *territory, const struct mc_job *part, int array)
{
    if (part->regions[array].table) {
        add_rows(territory, &part->regions[array]);
        return;
    }
    for (int i = 0; i < part->launch->access_count; i++) {
        const struct mc_access *access = &part->launch->accesses[i];
        if (access->array == array && !mc_only_overwrites(part, i))
            mc_ranges_add(&territory->needed, part->touches[i].span);
        if (access->array == array && access->flags & (MC_WRITE | MC_ATOMIC))
            mc_ranges_add(&territory->written, part->touches[i].span);
    }
}

void mc_free_territory(struct mc_territory *territory)
{
    mc_ranges_free(&territory->needed);
    mc_ranges_free(&territory->written);
}

static void tell_others(const struct mc_ranges *set, const struct mc_device *device,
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
        mc_mirror_distrust(mirror, dirty);
}

void mc_fetch_territory(const struct mc_territory *territory, const struct mc_device *device)
{
    tell_others(&territory->needed, device, mc_mirror_download);
}

void mc_take_over_territory(const struct mc_territory *territory, const struct mc_device *device)
{
    tell_others(&territory->written, device, forget_dirty);
}

void mc_oust_from_territory(const struct mc_territory *territory, const struct mc_device *device)
{
    tell_others(&territory->written, device, mc_mirror_distrust);
}
