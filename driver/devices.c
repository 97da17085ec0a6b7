#include "driver/devices.h"

#include "driver/files.h"
#include "driver/nvcc.h"
#include "rt/device/device.h"
#include "support/text.h"

#include <stdlib.h>

/* The back ends allocate by these names, which a built program gets from the linker's --wrap. */

void *__real_calloc(size_t count, size_t size)
{
    return calloc(count, size);
}

void *__real_realloc(void *block, size_t size)
{
    return realloc(block, size);
}

void __real_free(void *block)
{
    free(block);
}

struct listing {
    struct arena *arena;
    struct text rows, notes;
    bool has_default;
};

static void add_row(struct listing *listing, const char *name, const struct mc_model *model,
                    bool may_be_default)
{
    bool is_default = may_be_default && !listing->has_default;
    listing->has_default |= is_default;
    text_line(&listing->rows, "%-10s%-5s%7.1f GiB  %s%s", name, model->is_gpu ? "GPU" : "CPU",
              (double)model->memory_bytes / (1 << 30), model->name, is_default ? " (default)" : "");
}

/* `obstacle` says why programs that are built here have no code for it, or is null. */
static void add_back_end(struct listing *listing, const struct mc_device_ops *ops,
                         const char *obstacle)
{
    struct mc_device device = {.ops = ops};
    bool is_host = ops == &mc_cpu_ops;
    int count = 0;
    enum mc_status status;
    for (; (status = ops->describe(&device, count)) == MC_OK; count++)
        add_row(listing,
                is_host ? ops->name : arena_format(listing->arena, "%s:%d", ops->name, count),
                &device.model, !obstacle && (device.model.is_gpu || is_host));
    if (count == 0 || status == MC_FAILED)
        text_line(&listing->notes, "%s is unavailable: %s",
                  count ? arena_format(listing->arena, "%s:%d", ops->name, count) : ops->name,
                  device.error);
    if (obstacle)
        text_line(&listing->notes, "%s cannot be built here: %s", ops->name, obstacle);
    mc_free(device.error);
}

bool print_devices(struct arena *arena, struct diag *diag)
{
    struct listing listing = {arena, {.arena = arena}, {.arena = arena}, false};
    text_line(&listing.rows, "%-10s%-5s%11s  %s", "device", "kind", "memory", "model");
    add_back_end(&listing, &mc_cuda_ops,
                 find_nvcc(arena) ? NULL : "there is no nvcc, which the CUDA toolkit has");
    add_back_end(&listing, &mc_opencl_ops, NULL);
    add_back_end(&listing, &mc_cpu_ops, NULL);
    const char *named = getenv("MC_DEVICE");
    if (named && *named)
        text_line(&listing.notes, "MC_DEVICE is set, so programs use %s", named);
    return print_text(diag,
                      arena_format(arena, "%s%s%s", text_string(&listing.rows),
                                   listing.notes.length ? "\n" : "", text_string(&listing.notes)));
}
