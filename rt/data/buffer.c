#include "rt/data/buffer.h"

#include <string.h>

#include "rt/data/capacity.h"
#include "rt/profile/profile.h"
#include "rt/session/session.h"

enum {
    MAX_SPARES = 64,
    LARGE = 1 << 20 /* Spares of this many bytes go as soon as another such buffer is needed. */
};

long mc_launch_number;

static struct mc_buffer *spares[MAX_SPARES]; /* Oldest first. */
static int spare_count;
static long held_bytes[MC_MAX_DEVICES];

long mc_held_bytes(const struct mc_device *device)
{
    return held_bytes[mc_device_number(device)];
}

static struct mc_buffer *take_spare(int index)
{
    struct mc_buffer *buffer = spares[index];
    memmove(spares + index, spares + index + 1, (--spare_count - index) * sizeof *spares);
    return buffer;
}

static void destroy(struct mc_buffer *buffer)
{
    MC_DEVICE_DO(buffer->device, release, buffer->memory, buffer->bytes);
    held_bytes[mc_device_number(buffer->device)] -= buffer->bytes;
    mc_free(buffer);
}

static void destroy_spares(const struct mc_device *device, long from_bytes)
{
    for (int i = spare_count - 1; i >= 0; i--)
        if (spares[i]->device == device && spares[i]->bytes >= from_bytes)
            destroy(take_spare(i));
}

static bool try_to_allocate(struct mc_device *device, long bytes, void **memory)
{
    return bytes <= mc_memory_cap() - mc_held_bytes(device) &&
           MC_DEVICE_DO(device, allocate, bytes, memory);
}

static struct mc_buffer *allocate(struct mc_device *device, long bytes)
{
    /* Large spares would otherwise add to the program's peak. */
    if (bytes >= LARGE)
        destroy_spares(device, LARGE);
    void *memory;
    if (!try_to_allocate(device, bytes, &memory)) {
        destroy_spares(device, 0);
        if (!try_to_allocate(device, bytes, &memory))
            return NULL;
    }
    held_bytes[mc_device_number(device)] += bytes;
    mc_traffic.peak_bytes = mc_max(mc_traffic.peak_bytes, mc_held_bytes(device));
    struct mc_buffer *buffer = mc_allocate(sizeof *buffer);
    *buffer = (struct mc_buffer){.device = device, .memory = memory, .bytes = bytes};
    return buffer;
}

struct mc_buffer *mc_buffer_create(struct mc_device *device, long bytes)
{
    /* An atomic on a char or a short works on the whole word around it. */
    bytes = mc_round_up(mc_max(bytes, 1), sizeof(int));
    int index = spare_count - 1;
    while (index >= 0 && (spares[index]->device != device || spares[index]->bytes != bytes))
        index--;
    struct mc_buffer *buffer = index >= 0 ? take_spare(index) : allocate(device, bytes);
    if (buffer) {
        buffer->references = 1;
        buffer->last_use = mc_launch_number;
    }
    return buffer;
}

void mc_buffer_release(struct mc_buffer *buffer)
{
    if (!buffer || --buffer->references > 0)
        return;
    if (spare_count == MAX_SPARES)
        destroy(take_spare(0));
    spares[spare_count++] = buffer;
}
