/* CUDA, through the driver API, in the device's primary context, which CUDA's own libraries share.
 * The queues are blocking streams, so what a library puts in the default stream runs in order with
 * all of them. */
#include <dlfcn.h>

#include "rt/device/cuda_driver.h"
#include "rt/device/device.h"

enum { FIRST_PTX_WITH_MMA = 80 };

/* The most that any version takes. Where the limit is lower, nvcc has refused the kernel. */
enum { PARAMETER_BYTES = 32764 };

struct cuda {
    void *context;
    int max_shared_bytes, max_pitch;
    void *streams[MC_QUEUES];
    void *events[MC_TIMERS][2];
};

static struct {
#define DECLARE(name, suffix, ...) int (*name)(__VA_ARGS__);
    CU_FUNCTIONS(DECLARE)
#undef DECLARE
    int (*cuFuncLoad)(void *function); /* Null before CUDA 12.4. */
} driver;

static const char *text_of(int result)
{
    const char *text = NULL;
    return driver.cuGetErrorString(result, &text) == CU_OK && text ? text : "unknown error";
}

static enum mc_status failure(struct mc_device *device, const char *call, int result)
{
    return mc_device_error(device, MC_FAILED, "%s failed: %s (CUDA error %d)", call,
                           text_of(result), result);
}

#define TRY(name, ...)                              \
    do {                                            \
        int result_ = driver.name(__VA_ARGS__);     \
        if (result_ != CU_OK)                       \
            return failure(device, #name, result_); \
    } while (0)

/* Makes the device's context current, and gives the one that this displaces, if there is one. */
static enum mc_status enter(struct mc_device *device, void **displaced)
{
    void *own = ((struct cuda *)device->state)->context, *current;
    TRY(cuCtxGetCurrent, &current);
    if (current != own) {
        TRY(cuCtxSetCurrent, own);
        *displaced = current;
    }
    return MC_OK;
}

static void leave(void *const *displaced)
{
    if (*displaced)
        driver.cuCtxSetCurrent(*displaced);
}

/* Uses the device's context until the function returns. A thread that had chosen another, as
 * cudaSetDevice does, then gets that back. One that had none keeps ours, which saves switching. */
#define ENTER()                                             \
    __attribute__((cleanup(leave))) void *displaced = NULL; \
    if (enter(device, &displaced) != MC_OK)                 \
    return MC_FAILED

static cu_address address_of(const void *memory, long offset)
{
    return (cu_address)memory + (cu_address)offset;
}

static void *stream_of(const struct mc_device *device, int queue)
{
    return ((const struct cuda *)device->state)->streams[queue];
}

static enum mc_status start_driver(struct mc_device *device, int *count)
{
#define LIST(name, suffix, ...) {#name suffix, &driver.name},
    const struct mc_symbol symbols[] = {CU_FUNCTIONS(LIST)};
#undef LIST
    void *library;
    enum mc_status status = mc_open_library(device, "libcuda.so.1", symbols,
                                            sizeof symbols / sizeof *symbols, &library);
    if (status != MC_OK)
        return status;
    driver.cuFuncLoad = (int (*)(void *))dlsym(library, "cuFuncLoad");
    int result = driver.cuInit(0);
    if (result != CU_OK) {
        failure(device, "cuInit", result);
        return result == CU_NO_DEVICE || result == CU_STUB_LIBRARY ? MC_MISSING : MC_FAILED;
    }
    TRY(cuDeviceGetCount, count);
    return MC_OK;
}

void mc_warm_cuda(int index)
{
    struct mc_device device = {0};
    int count = 0, handle;
    void *context;
    if (start_driver(&device, &count) == MC_OK && index < count &&
        driver.cuDeviceGet(&handle, index) == CU_OK)
        driver.cuDevicePrimaryCtxRetain(&context, handle);
    mc_free(device.error);
}

static enum mc_status describe(struct mc_device *device, int index)
{
    int count = 0, handle;
    enum mc_status status = start_driver(device, &count);
    if (status != MC_OK)
        return status;
    index = mc_max(index, 0);
    if (index >= count)
        return mc_device_error(device, MC_MISSING, "CUDA has %d device%s", count,
                               count == 1 ? "" : "s");

    size_t bytes;
    TRY(cuDeviceGet, &handle, index);
    TRY(cuDeviceGetName, device->model.name, sizeof device->model.name - 1, handle);
    TRY(cuDeviceTotalMem, &bytes, handle);
    device->model.memory_bytes = (long)bytes;
    device->model.is_gpu = true;
    /* Memory moves data twice in each cycle. */
    int kilohertz, bits;
    if (driver.cuDeviceGetAttribute(&kilohertz, CU_MEMORY_CLOCK, handle) == CU_OK &&
        driver.cuDeviceGetAttribute(&bits, CU_MEMORY_BUS_WIDTH, handle) == CU_OK)
        device->model.peak_bytes_per_second = 2 * 1000L * kilohertz * (bits / 8);
    return MC_OK;
}

static enum mc_status open_cuda(struct mc_device *device, int index)
{
    enum mc_status status = describe(device, index);
    if (status != MC_OK)
        return status;
    int handle, value;
    struct cuda *cuda = device->state = mc_allocate(sizeof *cuda);
    TRY(cuDeviceGet, &handle, mc_max(index, 0));
    TRY(cuDevicePrimaryCtxRetain, &cuda->context, handle);
    TRY(cuDeviceGetAttribute, &device->limits.units, CU_MULTIPROCESSORS, handle);
    TRY(cuDeviceGetAttribute, &cuda->max_shared_bytes, CU_MAX_SHARED_OPT_IN, handle);
    TRY(cuDeviceGetAttribute, &cuda->max_pitch, CU_MAX_PITCH, handle);
    device->limits.parameter_bytes = PARAMETER_BYTES;
    device->limits.pointer_bytes = sizeof(cu_address);
    for (int axis = 0; axis < 3; axis++) {
        TRY(cuDeviceGetAttribute, &value, CU_MAX_BLOCK_X + axis, handle);
        device->limits.block[axis] = value;
        TRY(cuDeviceGetAttribute, &value, CU_MAX_GRID_X + axis, handle);
        device->limits.grid[axis] = value;
    }
    ENTER();
    for (int queue = 0; queue < MC_QUEUES; queue++)
        TRY(cuStreamCreate, &cuda->streams[queue], 0);
    return MC_OK;
}

static const void *code_in(const struct mc_module *module)
{
    return module->cuda_fatbin;
}

/* A driver that loads lazily may find only at a kernel that it has no code for it. */
static enum mc_status status_of_loading(struct mc_device *device, const char *call, int result)
{
    switch (result) {
    case CU_OK:
        return MC_OK;
    case CU_INVALID_IMAGE:
    case CU_NO_BINARY_FOR_GPU:
    case CU_INVALID_PTX:
    case CU_NO_JIT_COMPILER:
    case CU_PTX_TOO_NEW:
    case CU_JIT_DISABLED:
        return mc_device_error(device, MC_MISSING,
                               "%s (CUDA error %d); build it with this GPU's --arch, and an nvcc "
                               "that is no newer than the driver",
                               text_of(result), result);
    default:
        return failure(device, call, result);
    }
}

static enum mc_status load(struct mc_device *device, const void *code, void **program)
{
    ENTER();
    return status_of_loading(device, "cuModuleLoadData", driver.cuModuleLoadData(program, code));
}

static enum mc_status find(struct mc_device *device, void *program, const struct mc_kernel *kernel,
                           struct mc_function *function)
{
    const struct cuda *cuda = device->state;
    ENTER();
    int result = driver.cuModuleGetFunction(&function->handle, program, kernel->name);
    if (result == CU_NOT_FOUND)
        return mc_device_error(device, MC_MISSING, "the module has no kernel %s", kernel->name);
    enum mc_status status = status_of_loading(device, "cuModuleGetFunction", result);
    /* The driver would otherwise load it in the first launch, between that launch's events. */
    if (status == MC_OK && driver.cuFuncLoad)
        status = status_of_loading(device, "cuFuncLoad", driver.cuFuncLoad(function->handle));
    if (status != MC_OK)
        return status;

    /* What matters is the architecture that the code was compiled for, which may be older than
     * the device's. */
    int version, static_bytes;
    TRY(cuFuncGetAttribute, &version, CU_PTX_VERSION, function->handle);
    if (kernel->flags & MC_KERNEL_CUDA_MMA && version < FIRST_PTX_WITH_MMA)
        return mc_device_error(device, MC_MISSING, "%s needs sm_80", kernel->name);

    if (kernel->shared_bytes > MC_STATIC_SHARED_BYTES) {
        TRY(cuFuncGetAttribute, &static_bytes, CU_STATIC_SHARED, function->handle);
        if ((long)kernel->shared_bytes + static_bytes > cuda->max_shared_bytes)
            return mc_device_error(device, MC_MISSING, "%s needs too much shared memory",
                                   kernel->name);
        TRY(cuFuncSetAttribute, function->handle, CU_MAX_DYNAMIC_SHARED, (int)kernel->shared_bytes);
        function->dynamic_shared_bytes = kernel->shared_bytes;
    }
    TRY(cuFuncGetAttribute, &function->max_threads, CU_MAX_THREADS, function->handle);
    return MC_OK;
}

static enum mc_status allocate(struct mc_device *device, long bytes, void **memory)
{
    ENTER();
    cu_address address = 0;
    int result = driver.cuMemAlloc(&address, bytes);
    if (result == CU_OUT_OF_MEMORY)
        return MC_MISSING;
    *memory = mc_pointer((long)address);
    return result == CU_OK ? MC_OK : failure(device, "cuMemAlloc", result);
}

static enum mc_status wait(struct mc_device *device)
{
    ENTER();
    int result = driver.cuCtxSynchronize();
    return result == CU_OK ? MC_OK : failure(device, "cuCtxSynchronize", result);
}

static enum mc_status release(struct mc_device *device, void *memory, long bytes)
{
    (void)bytes;
    /* The driver does not promise to wait for the kernels that still use it. */
    if (wait(device) != MC_OK)
        return MC_FAILED;
    ENTER();
    TRY(cuMemFree, address_of(memory, 0));
    return MC_OK;
}

static enum mc_status count_free(struct mc_device *device, long *bytes)
{
    size_t free_bytes, total_bytes;
    ENTER();
    TRY(cuMemGetInfo, &free_bytes, &total_bytes);
    *bytes = (long)free_bytes;
    return MC_OK;
}

static enum mc_status allocate_pinned(struct mc_device *device, long bytes, void **host)
{
    ENTER();
    return driver.cuMemHostAlloc(host, bytes, 0) == CU_OK ? MC_OK : MC_MISSING;
}

static enum mc_status pin(struct mc_device *device, void *host, long bytes)
{
    ENTER();
    return driver.cuMemHostRegister(host, bytes, CU_FOR_ALL_CONTEXTS) == CU_OK ? MC_OK : MC_MISSING;
}

static enum mc_status unpin(struct mc_device *device, void *host)
{
    ENTER();
    TRY(cuMemHostUnregister, host);
    return MC_OK;
}

static struct cu_side host_side(const struct mc_copy *copy)
{
    return (struct cu_side){
        .type = CU_HOST_MEMORY, .host = copy->host, .pitch = mc_host_pitch(copy)};
}

static struct cu_side device_side(const struct mc_copy *copy)
{
    return (struct cu_side){.type = CU_DEVICE_MEMORY,
                            .device = address_of(copy->memory, copy->offset),
                            .pitch = mc_device_pitch(copy)};
}

/* The program may have pinned its own memory, which the driver would then go on using. */
static enum mc_status finish_copy(struct mc_device *device, const struct mc_copy *copy)
{
    if (!copy->is_pinned)
        TRY(cuStreamSynchronize, stream_of(device, copy->queue));
    return MC_OK;
}

static bool goes_row_by_row(const struct mc_device *device, const struct mc_copy *copy)
{
    const struct cuda *cuda = device->state;
    return copy->rows == 1 || mc_max(mc_host_pitch(copy), mc_device_pitch(copy)) > cuda->max_pitch;
}

static enum mc_status upload(struct mc_device *device, const struct mc_copy *copy)
{
    void *stream = stream_of(device, copy->queue);
    ENTER();
    if (goes_row_by_row(device, copy))
        for (long row = 0; row < copy->rows; row++)
            TRY(cuMemcpyHtoDAsync,
                address_of(copy->memory, copy->offset + row * mc_device_pitch(copy)),
                (char *)copy->host + row * mc_host_pitch(copy), copy->bytes, stream);
    else
        TRY(cuMemcpy2DAsync,
            &(struct cu_copy_2d){host_side(copy), device_side(copy), copy->bytes, copy->rows},
            stream);
    return finish_copy(device, copy);
}

static enum mc_status download(struct mc_device *device, const struct mc_copy *copy)
{
    void *stream = stream_of(device, copy->queue);
    ENTER();
    if (goes_row_by_row(device, copy))
        for (long row = 0; row < copy->rows; row++)
            TRY(cuMemcpyDtoHAsync, (char *)copy->host + row * mc_host_pitch(copy),
                address_of(copy->memory, copy->offset + row * mc_device_pitch(copy)), copy->bytes,
                stream);
    else
        TRY(cuMemcpy2DAsync,
            &(struct cu_copy_2d){device_side(copy), host_side(copy), copy->bytes, copy->rows},
            stream);
    return finish_copy(device, copy);
}

static enum mc_status copy_within(struct mc_device *device, int queue, void *to, long to_offset,
                                  void *from, long from_offset, long bytes)
{
    ENTER();
    TRY(cuMemcpyDtoDAsync, address_of(to, to_offset), address_of(from, from_offset), bytes,
        stream_of(device, queue));
    return MC_OK;
}

static enum mc_status launch(struct mc_device *device, const struct mc_call *call)
{
    struct cuda *cuda = device->state;
    cu_address addresses[call->argument_count + 1];
    void *parameters[call->argument_count + 1];
    for (int i = 0; i < call->argument_count; i++) {
        const struct mc_argument *argument = &call->arguments[i];
        addresses[i] =
            address_of(argument->data, argument->kind == MC_ARGUMENT_POINTER ? argument->size : 0);
        parameters[i] =
            argument->kind == MC_ARGUMENT_VALUE ? (void *)argument->data : &addresses[i];
    }

    ENTER();
    void *stream = cuda->streams[call->queue];
    void **events = call->timer == MC_UNTIMED ? NULL : cuda->events[call->timer];
    if (events && !events[0]) {
        TRY(cuEventCreate, &events[0], 0);
        TRY(cuEventCreate, &events[1], 0);
    }
    if (events)
        TRY(cuEventRecord, events[0], stream);
    TRY(cuLaunchKernel, call->function->handle, call->grid[0], call->grid[1], call->grid[2],
        call->block[0], call->block[1], call->block[2], call->function->dynamic_shared_bytes,
        stream, parameters, NULL);
    if (events)
        TRY(cuEventRecord, events[1], stream);
    return MC_OK;
}

static enum mc_status elapsed(struct mc_device *device, void *from, void *to, double *seconds)
{
    float milliseconds;
    ENTER();
    TRY(cuEventElapsedTime, &milliseconds, from, to);
    *seconds = milliseconds * 1e-3;
    return MC_OK;
}

static enum mc_status read_timer(struct mc_device *device, int timer, double *seconds)
{
    void **events = ((struct cuda *)device->state)->events[timer];
    ENTER();
    TRY(cuEventSynchronize, events[1]);
    return elapsed(device, events[0], events[1], seconds);
}

static enum mc_status record(struct mc_device *device, int queue, void **event)
{
    ENTER();
    if (!*event)
        TRY(cuEventCreate, event, device->is_timed ? 0 : CU_EVENT_UNTIMED);
    TRY(cuEventRecord, *event, stream_of(device, queue));
    return MC_OK;
}

static enum mc_status follow(struct mc_device *device, int queue, void *event)
{
    ENTER();
    TRY(cuStreamWaitEvent, stream_of(device, queue), event, 0);
    return MC_OK;
}

static enum mc_status await(struct mc_device *device, void *event)
{
    ENTER();
    TRY(cuEventSynchronize, event);
    return MC_OK;
}

static enum mc_status poll(struct mc_device *device, void *event)
{
    ENTER();
    int result = driver.cuEventQuery(event);
    if (result == CU_NOT_READY)
        return MC_MISSING;
    return result == CU_OK ? MC_OK : failure(device, "cuEventQuery", result);
}

const struct mc_device_ops mc_cuda_ops = {
    .name = "cuda",
    .describe = describe,
    .open = open_cuda,
    .code_in = code_in,
    .load = load,
    .find = find,
    .allocate = allocate,
    .release = release,
    .count_free = count_free,
    .allocate_pinned = allocate_pinned,
    .pin = pin,
    .unpin = unpin,
    .upload = upload,
    .download = download,
    .copy = copy_within,
    .launch = launch,
    .read_timer = read_timer,
    .wait = wait,
    .record = record,
    .follow = follow,
    .await = await,
    .poll = poll,
    .elapsed = elapsed,
};
