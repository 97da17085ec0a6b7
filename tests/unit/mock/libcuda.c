/* A CUDA driver with two small devices. Like the real one it wants a context on each thread, checks
 * the bounds of copies, and shuts down in an exit handler that it registers when it starts.
 *
 * Its streams are as unhelpful as the rules allow, so that a missing dependence gives a wrong
 * answer: nothing runs until the host waits for it, then only what it must follow runs first, and
 * where there is a choice the newest work goes first. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rt/device/cuda/driver.h"
#include "tests/unit/mock/libcuda.h"

enum { INVALID_VALUE = 1, DEINITIALIZED = 4, INVALID_CONTEXT = 201 };
enum { MAX_PITCH = 2 << 20 };
enum { MOST_BLOCKS = 4096, MOST_STREAMS = 16, MOST_PARAMETERS = 32, MOST_EVENTS = 1 << 16 };

/* A stream, and how many of its commands. */
struct event {
    struct stream *stream;
    long count;
};

struct command {
    struct command *next;
    struct event after;
    struct cu_copy_2d copy;
    const struct mock_kernel *kernel;
    long parameters[MOST_PARAMETERS];
};

struct stream {
    struct context *context;
    struct command *first, *last;
    long given, done;
    long given_at; /* A value of `commands`. */
};

struct context {
    struct {
        cu_address start;
        size_t bytes;
    } blocks[MOST_BLOCKS];
    struct stream streams[MOST_STREAMS];
    int block_count, stream_count;
    size_t used_bytes;
};

static struct context contexts[MOCK_DEVICES];
static struct event events[MOST_EVENTS];
static long commands, event_count;
static bool is_running;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread struct context *current;

static void unlock(const int *unused)
{
    (void)unused;
    pthread_mutex_unlock(&lock);
}

/* Holds the lock until the function returns. */
#define ENTER()                                                            \
    __attribute__((cleanup(unlock))) int held = pthread_mutex_lock(&lock); \
    if (!is_running || !current)                                           \
    return is_running ? INVALID_CONTEXT : DEINITIALIZED

/* ---- Streams */

static char *row_of(const struct cu_side *side, size_t row)
{
    return (side->type == CU_HOST_MEMORY ? side->host : (char *)side->device) + row * side->pitch;
}

static void run_until(struct event event)
{
    struct stream *stream = event.stream;
    while (stream && stream->done < event.count) {
        struct command *command = stream->first;
        run_until(command->after);
        for (size_t row = 0; row < command->copy.height; row++)
            memcpy(row_of(&command->copy.to, row), row_of(&command->copy.from, row),
                   command->copy.width);
        void *parameters[MOST_PARAMETERS];
        for (int i = 0; i < MOST_PARAMETERS; i++)
            parameters[i] = &command->parameters[i];
        if (command->kernel)
            command->kernel->run(parameters);
        stream->first = command->next;
        stream->done++;
        free(command);
    }
}

static struct event end_of(struct stream *stream)
{
    return (struct event){stream, stream->given};
}

static int give(struct stream *stream, struct command command)
{
    if (!stream || stream->context != current)
        return INVALID_VALUE;
    struct command *copy = memcpy(malloc(sizeof command), &command, sizeof command);
    *(stream->first ? &stream->last->next : &stream->first) = copy;
    stream->last = copy;
    stream->given++;
    stream->given_at = ++commands;
    return CU_OK;
}

int cuStreamCreate(void **stream, unsigned flags)
{
    ENTER();
    if (flags || current->stream_count == MOST_STREAMS)
        return INVALID_VALUE;
    current->streams[current->stream_count].context = current;
    *stream = &current->streams[current->stream_count++];
    return CU_OK;
}

int cuStreamWaitEvent(void *stream, void *event, unsigned flags)
{
    ENTER();
    return flags ? INVALID_VALUE : give(stream, (struct command){.after = *(struct event *)event});
}

int cuStreamSynchronize(void *stream)
{
    ENTER();
    run_until(end_of(stream));
    return CU_OK;
}

int cuCtxSynchronize(void)
{
    ENTER();
    for (;;) {
        struct stream *newest = NULL;
        for (struct stream *at = current->streams; at < current->streams + MOST_STREAMS; at++)
            if (at->first && (!newest || at->given_at > newest->given_at))
                newest = at;
        if (!newest)
            return CU_OK;
        run_until(end_of(newest));
    }
}

int cuEventCreate(void **event, unsigned flags)
{
    ENTER();
    if (flags & ~CU_EVENT_UNTIMED || event_count == MOST_EVENTS)
        return INVALID_VALUE;
    *event = &events[event_count++];
    return CU_OK;
}

int cuEventRecord(void *event, void *stream)
{
    ENTER();
    int result = give(stream, (struct command){0});
    if (result == CU_OK)
        *(struct event *)event = end_of(stream);
    return result;
}

int cuEventQuery(void *event)
{
    ENTER();
    const struct event *point = event;
    return point->stream->done < point->count ? CU_NOT_READY : CU_OK;
}

int cuEventSynchronize(void *event)
{
    ENTER();
    run_until(*(struct event *)event);
    return CU_OK;
}

int cuEventElapsedTime(float *milliseconds, void *start, void *end)
{
    *milliseconds = 1;
    int result = cuEventQuery(start);
    return result == CU_OK ? cuEventQuery(end) : result;
}

/* ---- Devices */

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
    *count = MOCK_DEVICES;
    return CU_OK;
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return CU_OK;
}

int cuDeviceGetName(char *name, int length, int device)
{
    snprintf(name, length, "Mock GPU %d", device);
    return CU_OK;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    *bytes = MOCK_MEMORY_BYTES;
    return device < MOCK_DEVICES ? CU_OK : INVALID_VALUE;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    static const int values[] = {[CU_MAX_BLOCK_X] = 1024,
                                 1024,
                                 64,
                                 [CU_MAX_GRID_X] = 0x7fffffff,
                                 65535,
                                 65535,
                                 [CU_MULTIPROCESSORS] = 4,
                                 [75] = 9, /* Compute capability 9.0. */
                                 [CU_MAX_SHARED_OPT_IN] = 100 << 10,
                                 [CU_MAX_PITCH] = MAX_PITCH};
    *value = values[attribute];
    return device < MOCK_DEVICES ? CU_OK : INVALID_VALUE;
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
    *context = contexts + device;
    return device < MOCK_DEVICES ? CU_OK : INVALID_VALUE;
}

int cuCtxGetCurrent(void **context)
{
    *context = current;
    return is_running ? CU_OK : DEINITIALIZED;
}

int cuCtxSetCurrent(void *context)
{
    current = context;
    return is_running ? CU_OK : DEINITIALIZED;
}

/* ---- Kernels */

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

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void *stream, void **parameters, void **extra)
{
    ENTER();
    unsigned threads = block_x * block_y * block_z;
    if (!grid_x || !grid_y || !grid_z || grid_y > 65535 || grid_z > 65535 || !threads ||
        threads > 1024 || block_z > 64 || shared_bytes > 100 << 10 || extra)
        return INVALID_VALUE;
    struct command command = {.kernel = function};
    for (int i = 0; command.kernel->sizes[i]; i++)
        memcpy(&command.parameters[i], parameters[i], command.kernel->sizes[i] - '0');
    return give(stream, command);
}

/* ---- Memory */

int cuMemAlloc_v2(cu_address *address, size_t bytes)
{
    ENTER();
    void *memory;
    if (bytes == 0)
        return INVALID_VALUE;
    if (current->block_count == MOST_BLOCKS || current->used_bytes + bytes > MOCK_MEMORY_BYTES ||
        posix_memalign(&memory, 256, bytes))
        return CU_OUT_OF_MEMORY;
    *address = (cu_address)memset(memory, 0xa5, bytes);
    current->blocks[current->block_count].start = *address;
    current->used_bytes += current->blocks[current->block_count++].bytes = bytes;
    return CU_OK;
}

int cuMemFree_v2(cu_address address)
{
    ENTER();
    for (int i = 0; i < current->block_count; i++)
        if (current->blocks[i].start == address) {
            current->used_bytes -= current->blocks[i].bytes;
            current->blocks[i] = current->blocks[--current->block_count];
            free((void *)address);
            return CU_OK;
        }
    return INVALID_VALUE;
}

int cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes)
{
    ENTER();
    *free_bytes = MOCK_MEMORY_BYTES - current->used_bytes;
    *total_bytes = MOCK_MEMORY_BYTES;
    return CU_OK;
}

int cuMemHostAlloc(void **host, size_t bytes, unsigned flags)
{
    ENTER();
    if (flags)
        return INVALID_VALUE;
    *host = malloc(bytes);
    return *host ? CU_OK : CU_OUT_OF_MEMORY;
}

int cuMemHostRegister_v2(void *host, size_t bytes, unsigned flags)
{
    ENTER();
    return host && bytes && flags == CU_FOR_ALL_CONTEXTS ? CU_OK : INVALID_VALUE;
}

int cuMemHostUnregister(void *host)
{
    ENTER();
    return host ? CU_OK : INVALID_VALUE;
}

static bool is_valid(const struct cu_side *side, const struct cu_copy_2d *copy)
{
    if (copy->width == 0 || copy->height == 0 || copy->width > side->pitch ||
        (copy->height > 1 && side->pitch > MAX_PITCH))
        return false;
    cu_address end = side->device + (copy->height - 1) * side->pitch + copy->width;
    for (int i = 0; i < current->block_count; i++)
        if (side->device >= current->blocks[i].start &&
            end <= current->blocks[i].start + current->blocks[i].bytes)
            return true;
    return side->type == CU_HOST_MEMORY;
}

int cuMemcpy2DAsync_v2(const struct cu_copy_2d *copy, void *stream)
{
    ENTER();
    if (!is_valid(&copy->from, copy) || !is_valid(&copy->to, copy))
        return INVALID_VALUE;
    return give(stream, (struct command){.copy = *copy});
}

static int copy_row(struct cu_side to, struct cu_side from, size_t bytes, void *stream)
{
    to.pitch = from.pitch = bytes;
    return cuMemcpy2DAsync_v2(&(struct cu_copy_2d){from, to, bytes, 1}, stream);
}

static struct cu_side on_host(const void *host)
{
    return (struct cu_side){.type = CU_HOST_MEMORY, .host = (void *)host};
}

static struct cu_side on_device(cu_address address)
{
    return (struct cu_side){.type = CU_DEVICE_MEMORY, .device = address};
}

int cuMemcpyHtoDAsync_v2(cu_address to, const void *from, size_t bytes, void *stream)
{
    return copy_row(on_device(to), on_host(from), bytes, stream);
}

int cuMemcpyDtoHAsync_v2(void *to, cu_address from, size_t bytes, void *stream)
{
    return copy_row(on_host(to), on_device(from), bytes, stream);
}

int cuMemcpyDtoDAsync_v2(cu_address to, cu_address from, size_t bytes, void *stream)
{
    return copy_row(on_device(to), on_device(from), bytes, stream);
}
