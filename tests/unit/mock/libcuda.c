/* A CUDA driver with one small device. Like the real one it wants a context on each thread, checks
 * the bounds of copies, and shuts down in an exit handler that it registers when it starts. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "rt/device/cuda_driver.h"
#include "tests/unit/mock/libcuda.h"

enum { INVALID_VALUE = 1, DEINITIALIZED = 4, INVALID_CONTEXT = 201, MOST_BLOCKS = 4096 };

static struct {
    cu_address start;
    size_t bytes;
} blocks[MOST_BLOCKS];
static int block_count;
static size_t used_bytes;
static bool is_running;
static __thread void *current;

#define ENTER()                     \
    do {                            \
        if (!is_running)            \
            return DEINITIALIZED;   \
        if (!current)               \
            return INVALID_CONTEXT; \
    } while (0)

static bool is_allocated(cu_address start, size_t bytes)
{
    for (int i = 0; i < block_count; i++)
        if (start >= blocks[i].start && start + bytes <= blocks[i].start + blocks[i].bytes)
            return true;
    return false;
}

static void shut_down(void)
{
    is_running = false;
}

int cuInit(unsigned flags)
{
    is_running = true;
    return flags ? INVALID_VALUE : atexit(shut_down);
}

int cuGetErrorString(int error, const char **text)
{
    *text = error == DEINITIALIZED ? "driver shutting down" : "invalid call";
    return CU_OK;
}

int cuDeviceGetCount(int *count)
{
    *count = 1;
    return CU_OK;
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return CU_OK;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    static const int values[] = {
        [CU_MAX_BLOCK_X] = 1024,           1024,     64, [CU_MAX_GRID_X] = 0x7fffffff, 65535, 65535,
        [CU_MULTIPROCESSORS] = 4,          [75] = 9, /* Compute capability 9.0. */
        [CU_MAX_SHARED_OPT_IN] = 100 << 10};
    *value = values[attribute];
    return device == 0 ? CU_OK : INVALID_VALUE;
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
    *context = blocks;
    return device == 0 ? CU_OK : INVALID_VALUE;
}

int cuCtxSetCurrent(void *context)
{
    current = context;
    return is_running ? CU_OK : DEINITIALIZED;
}

int cuCtxSynchronize(void)
{
    ENTER();
    return CU_OK;
}

int cuModuleLoadData(void **module, const void *image)
{
    ENTER();
    *module = (void *)image;
    return CU_OK;
}

int cuModuleGetFunction(void **function, void *module, const char *name)
{
    ENTER();
    for (struct mock_kernel *kernel = module; kernel->name; kernel++)
        if (strcmp(kernel->name, name) == 0) {
            *function = kernel;
            return CU_OK;
        }
    return CU_NOT_FOUND;
}

int cuFuncGetAttribute(int *value, int attribute, void *function)
{
    ENTER();
    *value = attribute == CU_MAX_THREADS ? 1024 : attribute == CU_PTX_VERSION ? 75 : 0;
    return function ? CU_OK : INVALID_VALUE;
}

int cuFuncSetAttribute(void *function, int attribute, int value)
{
    ENTER();
    return function && attribute == CU_MAX_DYNAMIC_SHARED && value <= 100 << 10 ? CU_OK
                                                                                : INVALID_VALUE;
}

int cuMemAlloc_v2(cu_address *address, size_t bytes)
{
    ENTER();
    void *memory;
    if (bytes == 0)
        return INVALID_VALUE;
    if (block_count == MOST_BLOCKS || used_bytes + bytes > MOCK_MEMORY_BYTES ||
        posix_memalign(&memory, 256, bytes))
        return CU_OUT_OF_MEMORY;
    *address = blocks[block_count].start = (cu_address)memset(memory, 0xa5, bytes);
    used_bytes += blocks[block_count++].bytes = bytes;
    return CU_OK;
}

int cuMemFree_v2(cu_address address)
{
    ENTER();
    for (int i = 0; i < block_count; i++)
        if (blocks[i].start == address) {
            used_bytes -= blocks[i].bytes;
            blocks[i] = blocks[--block_count];
            free((void *)address);
            return CU_OK;
        }
    return INVALID_VALUE;
}

static int copy(bool is_valid, void *to, const void *from, size_t bytes)
{
    ENTER();
    if (!is_valid || bytes == 0)
        return INVALID_VALUE;
    memcpy(to, from, bytes);
    return CU_OK;
}

int cuMemcpyHtoD_v2(cu_address to, const void *from, size_t bytes)
{
    return copy(is_allocated(to, bytes), (void *)to, from, bytes);
}

int cuMemcpyDtoH_v2(void *to, cu_address from, size_t bytes)
{
    return copy(is_allocated(from, bytes), to, (void *)from, bytes);
}

int cuMemcpyDtoD_v2(cu_address to, cu_address from, size_t bytes)
{
    return copy(is_allocated(to, bytes) && is_allocated(from, bytes), (void *)to, (void *)from,
                bytes);
}

int cuMemcpy2DUnaligned_v2(const struct cu_copy_2d *shape)
{
    const struct cu_side *to = &shape->to, *from = &shape->from;
    int result = shape->width <= to->pitch && shape->width <= from->pitch ? CU_OK : INVALID_VALUE;
    for (size_t row = 0; row < shape->height && result == CU_OK; row++)
        result = to->type == CU_DEVICE_MEMORY
                     ? cuMemcpyHtoD_v2(to->device + row * to->pitch,
                                       (char *)from->host + row * from->pitch, shape->width)
                     : cuMemcpyDtoH_v2((char *)to->host + row * to->pitch,
                                       from->device + row * from->pitch, shape->width);
    return result;
}

int cuEventCreate(void **event, unsigned flags)
{
    ENTER();
    *event = blocks;
    return flags ? INVALID_VALUE : CU_OK;
}

int cuEventRecord(void *event, void *stream)
{
    ENTER();
    return event && !stream ? CU_OK : INVALID_VALUE;
}

int cuEventSynchronize(void *event)
{
    return cuEventRecord(event, NULL);
}

int cuEventElapsedTime(float *milliseconds, void *start, void *end)
{
    ENTER();
    *milliseconds = 1;
    return start && end ? CU_OK : INVALID_VALUE;
}

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void *stream, void **parameters, void **extra)
{
    ENTER();
    unsigned threads = block_x * block_y * block_z;
    if (!grid_x || !grid_y || !grid_z || grid_y > 65535 || grid_z > 65535 || !threads ||
        threads > 1024 || block_z > 64 || shared_bytes > 100 << 10 || stream || extra)
        return INVALID_VALUE;
    ((struct mock_kernel *)function)->run(parameters);
    return CU_OK;
}
