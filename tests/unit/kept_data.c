/* mc.h on a CUDA device: random calls, loops and work in another stream, against a model. */
#include <dlfcn.h>
#include <string.h>

#include "rt/device/cuda/driver.h"
#include "rt/mc.h"
#include "tests/unit/mock_loops.h"

enum { ARRAYS = 4, N = 3000, BYTES = 4 * N, STEPS = 4000 };

void *__real_calloc(size_t count, size_t size);

/* The first two arrays are parts of one allocation, and the last is memory that libmc never saw. */
static struct array {
    unsigned *data, model[N];
    cu_address address; /* 0 unless it is shared. */
    bool is_kept;
} arrays[ARRAYS];

static int (*copy_on_device)(cu_address to, cu_address from, size_t bytes, void *stream);
static int (*allocate_on_device)(cu_address *address, size_t bytes);
static cu_address own_memory;
static void *own_stream;

static void start_own_stream(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    int (*create_stream)(void **stream, unsigned flags) = dlsym(driver, "cuStreamCreate");
    copy_on_device = dlsym(driver, "cuMemcpyDtoDAsync_v2");
    allocate_on_device = dlsym(driver, "cuMemAlloc_v2");
    CHECK(mc_device_pointer(arrays[0].data, BYTES)); /* It makes the context current. */
    CHECK(create_stream(&own_stream, 0) == CU_OK);
    CHECK(allocate_on_device(&own_memory, BYTES) == CU_OK);
    mc_release(arrays[0].data);
}

static void share(struct array *array)
{
    cu_address address = (cu_address)mc_device_pointer(array->data, BYTES);
    CHECK(address && (!array->address || array->address == address));
    array->address = address;
    array->is_kept = true;
}

static void release(struct array *array)
{
    mc_release(array->data + pick(0, N - 1));
    array->address = array->is_kept = false;
}

static void adopt_copy_of(struct array *from, struct array *array)
{
    release(&arrays[2]);
    release(&arrays[3]);
    share(from);
    CHECK(copy_on_device(own_memory, from->address, BYTES, own_stream) == CU_OK);
    CHECK(mc_adopt(array->data, BYTES, (void *)own_memory));
    memcpy(array->model, from->model, BYTES);
    array->address = own_memory;
    array->is_kept = true;
}

/* As the caller of a library sees it: nothing but mc.h brings kept data home. */
static void use_on_host(struct array *array)
{
    long first = pick(0, N - 1), bytes = 4 * pick(1, N - first);
    if (pick(0, 1)) {
        memset(array->data + first, (int)first, bytes);
        memset(array->model + first, (int)first, bytes);
        mc_to_device(array->data + first, bytes);
        return;
    }
    if (array->is_kept)
        mc_to_host(array->data + first, bytes);
    CHECK(memcmp(array->data + first, array->model + first, bytes) == 0);
}

static void call_library(struct array *out, const struct array *in)
{
    if (pick(0, 9) == 0)
        mc_write_all(); /* As for a walk through a list. */
    CHECK(launch_mix(N, out->data, 1, in->data, 1, MC_EXACT));
    mix(N, out->model, 1, in->model, 1);
    mc_hand_over();
}

static void take_a_step(void)
{
    long first = pick(0, ARRAYS - 1);
    struct array *array = &arrays[first], *other = &arrays[(first + pick(1, ARRAYS - 1)) % ARRAYS];
    long choice = pick(0, 15);
    if (choice == 0) {
        mc_keep(array->data, BYTES);
        array->is_kept = true;
    } else if (choice == 1) {
        release(array);
    } else if (choice < 4) {
        share(array);
    } else if (choice == 4 && first < 2) {
        adopt_copy_of(array, &arrays[pick(2, 3)]);
    } else if (choice < 8 && array->address && other->address) {
        CHECK(copy_on_device(array->address, other->address, BYTES, own_stream) == CU_OK);
        memcpy(array->model, other->model, BYTES);
    } else if (choice < 12) {
        call_library(array, other);
    } else {
        use_on_host(array);
    }
}

static void check_a_freed_array_is_no_longer_kept(void)
{
    unsigned *data = calloc(N, 4);
    mc_keep(data, BYTES);
    CHECK(mc_keeps_data);
    free(data);
    CHECK(!mc_keeps_data);
    CHECK(!mc_device_pointer(malloc(2L * MOCK_MEMORY_BYTES), 2L * MOCK_MEMORY_BYTES));
    CHECK(!mc_keeps_data);
}

static void check_the_callers_context_is_kept(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *first, *chosen, *current;
    int (*retain)(void **context, int device) = dlsym(driver, "cuDevicePrimaryCtxRetain");
    int (*get_current)(void **context) = dlsym(driver, "cuCtxGetCurrent");
    int (*set_current)(void *context) = dlsym(driver, "cuCtxSetCurrent");
    CHECK(get_current(&first) == CU_OK && retain(&chosen, 1) == CU_OK && chosen != first);
    CHECK(set_current(chosen) == CU_OK);

    /* Each array is so large that the device frees the one before it. */
    for (long n = 1 << 19; n < (1 << 19) + 2; n++) {
        unsigned *data = calloc(n, 4);
        CHECK(launch_mix(n, data, 1, data, 1, MC_EXACT) && MC_LOAD(data[7]) == 7);
        free(data);
    }
    CHECK(get_current(&current) == CU_OK && current == chosen);
    CHECK(set_current(first) == CU_OK);
}

int main(void)
{
    use_mock_device();
    check_a_freed_array_is_no_longer_kept();
    check_the_callers_context_is_kept();
    arrays[0].data = calloc(2L * N + 1, 4);
    arrays[1].data = arrays[0].data + N + 1;
    arrays[2].data = calloc(N, 4);
    arrays[3].data = __real_calloc(N, 4);
    start_own_stream();
    for (int step = 0; step < STEPS; step++)
        take_a_step();
    return 0;
}
