#include "rt/profile/bandwidth.h"

#include <string.h>

#include "rt/data/capacity.h"
#include "rt/job/table.h"
#include "rt/launch/shape.h"
#include "rt/session/session.h"
#include "rt/support/box.h"

/* ---- Footprints */

static long bytes_of_access(const struct mc_job *job, int index)
{
    const struct mc_touch *touch = &job->touches[index];
    long bytes = mc_max(mc_length(touch->span), 0);
    /* A few probes of a large array touch little of it. */
    const struct mc_launch *launch = job->launch;
    const double most = launch->operations * sizeof(double) *
                        (double)mc_iteration_count(launch->levels, launch->level_count);
    if (!touch->has_box)
        return most > 0 && most < (double)bytes ? (long)most : bytes;
    struct mc_box box;
    mc_box_of_access(&box, launch, &launch->accesses[index], 0);
    long volume = box.size;
    for (int d = 0; d < box.dimension_count; d++)
        volume = mc_product(volume, box.dimensions[d].count);
    return box.is_vague ? bytes : mc_min(bytes, volume);
}

/* Boxes may overlap, as those of a stencil do, so their sum is cut to their hull. */
static long bytes_of_array(const struct mc_job *job, int array, unsigned use, bool *is_exact)
{
    struct mc_span hull = {0};
    long bytes = 0;
    for (int i = 0; i < job->launch->access_count; i++) {
        const struct mc_access *access = &job->launch->accesses[i];
        if (access->array != array || !(access->flags & use))
            continue;
        hull = mc_hull(hull, job->touches[i].span);
        bytes = mc_min(bytes + bytes_of_access(job, i), mc_length(hull));
        *is_exact &= mc_is_certain(access);
    }
    const struct mc_region *region = &job->regions[array];
    if (!region->table)
        return bytes;
    long in_rows = 0;
    for (long r = 0; r < region->table->rows.count; r++) {
        const struct mc_span row = mc_row_span(region, &region->table->rows.items[r], hull);
        in_rows += mc_min(bytes, mc_max(mc_length(row), 0));
    }
    return in_rows;
}

void mc_count_touched_bytes(struct mc_record *record, const struct mc_job *job)
{
    bool is_exact = true;
    record->touches_unknown |= job->launch->touches_unknown;
    for (int a = 0; a < job->launch->array_count; a++) {
        const long bytes = bytes_of_array(job, a, MC_READ, &is_exact) +
                           bytes_of_array(job, a, MC_WRITE, &is_exact);
        record->touches_unknown |=
            bytes >= MC_FAR || (mc_array_is(job, a, MC_ARRAY_LINKED) && !job->regions[a].table);
        record->touched_bytes = mc_min(record->touched_bytes + bytes, MC_FAR);
    }
    record->may_touch_less |= !is_exact;
}

/* ---- Peaks */

/* A probe is large enough that most of it misses the caches. The best of several counts. */
enum { GPU_PROBE_BYTES = 256 << 20, CPU_PROBE_BYTES = 64 << 20, PROBES = 3 };

static struct mc_peak measured[MC_MAX_DEVICES], measured_on_cpu;

static void note_probe(struct mc_peak *peak, long bytes, int copies, double start)
{
    const double rate = 2.0 * copies * (double)bytes / (mc_clock() - start);
    if (rate > peak->bytes_per_second)
        *peak = (struct mc_peak){rate, bytes};
}

static void measure_cpu(void)
{
    enum { PIECE = 1 << 20 };
    char *from = mc_allocate(2L * CPU_PROBE_BYTES), *to = from + CPU_PROBE_BYTES;
    memset(from, 1, CPU_PROBE_BYTES);
    for (int probe = 0; probe < PROBES; probe++) {
        const double start = mc_clock();
#pragma omp parallel for
        for (long done = 0; done < CPU_PROBE_BYTES; done += PIECE)
            memcpy(to + done, from + done, PIECE);
        note_probe(&measured_on_cpu, CPU_PROBE_BYTES, 1, start);
    }
    mc_free(from);
}

/* Copies go back and forth without a wait between them, which a GPU would spend idle. */
static bool copy_often(struct mc_device *device, void *memory, long bytes, int copies)
{
    for (int copy = 0; copy < copies; copy++) {
        const long from = copy % 2 * bytes;
        if (device->ops->copy(device, 0, memory, bytes - from, memory, from, bytes) != MC_OK)
            return false;
    }
    return device->ops->wait(device) == MC_OK;
}

static void measure_device(struct mc_device *device)
{
    const long bytes = device->model.is_gpu ? GPU_PROBE_BYTES : CPU_PROBE_BYTES;
    const int copies = device->model.is_gpu ? 8 : 2;
    void *memory;
    if (mc_memory_cap() < MC_FAR || device->ops->allocate(device, 2 * bytes, &memory) != MC_OK)
        return;
    for (int probe = 0; probe < PROBES; probe++) {
        const double start = mc_clock();
        if (copy_often(device, memory, bytes, copies))
            note_probe(&measured[mc_device_number(device)], bytes, copies, start);
    }
    MC_DEVICE_DO(device, release, memory, 2 * bytes);
}

void mc_measure_peak(struct mc_device *device)
{
    if (mc_peak_of(device).bytes_per_second > 0)
        return;
    if (device)
        measure_device(device);
    else
        measure_cpu();
}

struct mc_peak mc_peak_of(const struct mc_device *device)
{
    if (device && device->model.peak_bytes_per_second > 0)
        return (struct mc_peak){.bytes_per_second = (double)device->model.peak_bytes_per_second};
    return device ? measured[mc_device_number(device)] : measured_on_cpu;
}
