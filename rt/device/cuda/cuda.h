/* What the files of the CUDA back end share. */
#ifndef RT_DEVICE_CUDA_CUDA_H
#define RT_DEVICE_CUDA_CUDA_H

#include "rt/device/cuda/driver.h"
#include "rt/device/device.h"

struct cuda {
    void *context;
    int max_shared_bytes, max_pitch;
    void *streams[MC_QUEUES];
    void *events[MC_TIMERS][2];
};

extern struct cuda_driver {
#define DECLARE(name, suffix, ...) int (*name)(__VA_ARGS__);
    CU_FUNCTIONS(DECLARE)
#undef DECLARE
    int (*cuFuncLoad)(void *function); /* Null before CUDA 12.4. */
} mc_cu;

const char *mc_cu_error_text(int result);
enum mc_status mc_cu_failure(struct mc_device *device, const char *call, int result);

#define TRY(name, ...)                                    \
    do {                                                  \
        int result_ = mc_cu.name(__VA_ARGS__);            \
        if (result_ != CU_OK)                             \
            return mc_cu_failure(device, #name, result_); \
    } while (0)

/* Makes the device's context current, and gives the one that this displaces, if there is one. */
static inline enum mc_status enter(struct mc_device *device, void **displaced)
{
    void *own = ((struct cuda *)device->state)->context, *current;
    TRY(cuCtxGetCurrent, &current);
    if (current != own) {
        TRY(cuCtxSetCurrent, own);
        *displaced = current;
    }
    return MC_OK;
}

static inline void leave(void *const *displaced)
{
    if (*displaced)
        mc_cu.cuCtxSetCurrent(*displaced);
}

/* Uses the device's context until the function returns. A thread that had chosen another, as
 * cudaSetDevice does, then gets that back. One that had none keeps ours, which saves switching. */
#define ENTER()                                             \
    __attribute__((cleanup(leave))) void *displaced = NULL; \
    if (enter(device, &displaced) != MC_OK)                 \
    return MC_FAILED

/* ---- open.c: `describe` and `open` of the table */

enum mc_status mc_cu_describe(struct mc_device *device, int index);
enum mc_status mc_cu_open(struct mc_device *device, int index);

/* ---- program.c: `load` and `find` */

enum mc_status mc_cu_load(struct mc_device *device, const void *code, void **program);
enum mc_status mc_cu_find(struct mc_device *device, void *program, const struct mc_kernel *kernel,
                          struct mc_function *function);

#endif
