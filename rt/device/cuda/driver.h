/* The part of the CUDA driver API that libmc calls, declared here so that it builds where CUDA is
 * not installed. Handles are plain pointers, and enumerations are ints. */
#ifndef RT_DEVICE_CUDA_DRIVER_H
#define RT_DEVICE_CUDA_DRIVER_H

#include <stddef.h>

typedef unsigned long long cu_address;

/* CUresult. */
enum {
    CU_OK = 0,
    CU_OUT_OF_MEMORY = 2,
    CU_STUB_LIBRARY = 34,
    CU_NO_DEVICE = 100,
    CU_INVALID_IMAGE = 200,
    CU_NO_BINARY_FOR_GPU = 209,
    CU_INVALID_PTX = 218,
    CU_NO_JIT_COMPILER = 221,
    CU_PTX_TOO_NEW = 222,
    CU_JIT_DISABLED = 223,
    CU_NOT_FOUND = 500,
    CU_NOT_READY = 600
};

/* Of cuMemHostRegister. */
enum { CU_FOR_ALL_CONTEXTS = 1 };

/* CUevent_flags. */
enum { CU_EVENT_UNTIMED = 2 };

/* CUdevice_attribute. The limits for y and z follow those for x. */
enum { CU_MAX_BLOCK_X = 2, CU_MAX_GRID_X = 5, CU_MULTIPROCESSORS = 16, CU_MAX_SHARED_OPT_IN = 97 };
enum { CU_MAX_PITCH = 11, CU_MEMORY_CLOCK = 36, CU_MEMORY_BUS_WIDTH = 37 };

/* CUfunction_attribute. */
enum { CU_MAX_THREADS = 0, CU_STATIC_SHARED = 1, CU_PTX_VERSION = 5, CU_MAX_DYNAMIC_SHARED = 8 };

/* CUmemorytype. */
enum { CU_HOST_MEMORY = 1, CU_DEVICE_MEMORY = 2 };

/* CUDA_MEMCPY2D, which has these fields once for its source and once for its destination. */
struct cu_side {
    size_t x, y;
    int type;
    void *host;
    cu_address device;
    void *array;
    size_t pitch;
};

struct cu_copy_2d {
    struct cu_side from, to;
    size_t width, height;
};

/* Each function, the suffix of its symbol, and its parameters. All return a CUresult. */
#define CU_FUNCTIONS(F)                                                                          \
    F(cuInit, "", unsigned flags)                                                                \
    F(cuGetErrorString, "", int error, const char **text)                                        \
    F(cuDeviceGetCount, "", int *count)                                                          \
    F(cuDeviceGet, "", int *device, int ordinal)                                                 \
    F(cuDeviceGetName, "", char *name, int length, int device)                                   \
    F(cuDeviceTotalMem, "_v2", size_t *bytes, int device)                                        \
    F(cuDeviceGetAttribute, "", int *value, int attribute, int device)                           \
    F(cuDevicePrimaryCtxRetain, "", void **context, int device)                                  \
    F(cuCtxGetCurrent, "", void **context)                                                       \
    F(cuCtxSetCurrent, "", void *context)                                                        \
    F(cuCtxSynchronize, "", void)                                                                \
    F(cuModuleLoadData, "", void **module, const void *image)                                    \
    F(cuModuleGetFunction, "", void **function, void *module, const char *name)                  \
    F(cuFuncGetAttribute, "", int *value, int attribute, void *function)                         \
    F(cuFuncSetAttribute, "", void *function, int attribute, int value)                          \
    F(cuMemAlloc, "_v2", cu_address *address, size_t bytes)                                      \
    F(cuMemFree, "_v2", cu_address address)                                                      \
    F(cuMemGetInfo, "_v2", size_t *free_bytes, size_t *total_bytes)                              \
    F(cuMemHostAlloc, "", void **host, size_t bytes, unsigned flags)                             \
    F(cuMemHostRegister, "_v2", void *host, size_t bytes, unsigned flags)                        \
    F(cuMemHostUnregister, "", void *host)                                                       \
    F(cuMemcpyHtoDAsync, "_v2", cu_address to, const void *from, size_t bytes, void *stream)     \
    F(cuMemcpyDtoHAsync, "_v2", void *to, cu_address from, size_t bytes, void *stream)           \
    F(cuMemcpyDtoDAsync, "_v2", cu_address to, cu_address from, size_t bytes, void *stream)      \
    F(cuMemcpy2DAsync, "_v2", const struct cu_copy_2d *copy, void *stream)                       \
    F(cuStreamCreate, "", void **stream, unsigned flags)                                         \
    F(cuStreamSynchronize, "", void *stream)                                                     \
    F(cuStreamWaitEvent, "", void *stream, void *event, unsigned flags)                          \
    F(cuEventCreate, "", void **event, unsigned flags)                                           \
    F(cuEventRecord, "", void *event, void *stream)                                              \
    F(cuEventQuery, "", void *event)                                                             \
    F(cuEventSynchronize, "", void *event)                                                       \
    F(cuEventElapsedTime, "", float *milliseconds, void *start, void *end)                       \
    F(cuLaunchKernel, "", void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,     \
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream, \
      void **parameters, void **extra)

#endif
