#include "rt/data/capacity.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "rt/data/buffer.h"
#include "rt/session/session.h"
#include "rt/support/ranges.h"

/* A driver rounds allocations up, and needs room for kernels' code and stacks. */
enum { DRIVER_SHARE = 64 };

static long parse_size(const char *text)
{
    static const char units[] = "KMG";
    char *end;
    long number = strtol(text, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (!isdigit((unsigned char)*text) || end[unit != NULL] || number <= 0 ||
        number > MC_FAR >> shift)
        mc_fail("MC_DEVICE_MEM is '%s'; it must be a whole number of bytes above 0, with an "
                "optional K, M or G, as in 512M",
                text);
    return number << shift;
}

long mc_memory_cap(void)
{
    static long cap;
    if (!cap) {
        const char *text = getenv("MC_DEVICE_MEM");
        cap = text && *text ? parse_size(text) : MC_FAR;
    }
    return cap;
}

static long capacities[MC_MAX_DEVICES];

long mc_measure_capacity(struct mc_device *device)
{
    long free_bytes;
    MC_DEVICE_DO(device, count_free, &free_bytes);
    long usable = mc_held_bytes(device) + free_bytes;
    return capacities[mc_device_number(device)] =
               mc_min(mc_memory_cap(), usable - usable / DRIVER_SHARE);
}

long mc_device_capacity(struct mc_device *device)
{
    long known = capacities[mc_device_number(device)];
    return known ? known : mc_measure_capacity(device);
}
