#include "rt/share/members.h"

#include <ctype.h>
#include <errno.h>
#include <omp.h>
#include <stdlib.h>

/* Far fewer than a multiprocessor is worth on most loops, so that the CPU's share is large enough
 * to measure. */
enum { CORES_PER_GPU_UNIT = 4 };

bool mc_normalise_shares(double *shares, int count)
{
    double sum = 0;
    for (int m = 0; m < count; m++)
        sum += shares[m];
    for (int m = 0; sum > 0 && m < count; m++)
        shares[m] /= sum;
    return sum > 0;
}

int mc_largest_share(const double *shares, int count)
{
    int largest = 0;
    for (int m = 1; m < count; m++)
        if (shares[m] > shares[largest])
            largest = m;
    return largest;
}

void mc_guess_shares(double *shares)
{
    for (int m = 0; m < mc_member_count(); m++) {
        const struct mc_device *device = mc_member_device(m);
        shares[m] = !device                ? omp_get_max_threads()
                    : device->model.is_gpu ? device->limits.units * CORES_PER_GPU_UNIT
                                           : device->limits.units;
    }
    mc_normalise_shares(shares, mc_member_count());
}

/* ---- MC_SHARES */

static int member_named_at(int place)
{
    int cpu = mc_cpu_was_chosen() ? mc_place_of_cpu() : MC_MAX_DEVICES;
    return place == cpu ? mc_device_count : place - (place > cpu);
}

/* Reads one set, such as 3+1. Returns where it ends, or null if it is malformed. */
static const char *read_shares(const char *text, double *shares)
{
    for (int place = 0; place < mc_member_count(); place++) {
        if ((place > 0 && *text++ != '+') || !isdigit((unsigned char)*text))
            return NULL;
        char *end;
        errno = 0;
        shares[member_named_at(place)] = (double)strtol(text, &end, 10);
        if (errno)
            return NULL;
        text = end;
    }
    return (!*text || *text == ',') && mc_normalise_shares(shares, mc_member_count()) ? text : NULL;
}

bool mc_next_fixed_shares(double *shares)
{
    static MC_LIST(double) sets;
    static long next = -1;
    int count = mc_member_count();
    const char *text = next < 0 ? getenv("MC_SHARES") : NULL;
    for (const char *at = text; text && *text && (at == text || *at++); sets.count += count) {
        MC_RESERVE(sets, sets.count + count);
        at = read_shares(at, sets.items + sets.count);
        if (!at)
            mc_fail("MC_SHARES=%s: expected %d whole numbers joined by '+', one for each device of "
                    "MC_DEVICE=%s, and not all 0",
                    text, count, mc_device_name());
    }
    if (next < 0 || next == sets.count)
        next = 0;
    for (int m = 0; m < count && sets.count > 0; m++)
        shares[m] = sets.items[next++];
    return sets.count > 0;
}
