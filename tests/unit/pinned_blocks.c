/* A block that is streamed twice is pinned, for only as long as it keeps its pages. */
#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "rt/queues/pins.h"
#include "rt/session/session.h"
#include "tests/unit/mock_loops.h"

enum { N = 1 << 23, BYTES = 4 * N };

/* ASan replaces these with functions that do nothing, and then no block could be sealed. */
int mlock(const void *addr, size_t len)
{
    return (int)syscall(SYS_mlock, addr, len);
}

int munlock(const void *addr, size_t len)
{
    return (int)syscall(SYS_munlock, addr, len);
}

static bool is_pinned(unsigned *data)
{
    mc_lock();
    bool answer =
        mc_confirm_pin(mc_devices, &(struct mc_copy){.bytes = 8, .rows = 1, .host = data});
    mc_unlock();
    return answer;
}

static void stream(unsigned *data)
{
    unsigned first = data[1], last = data[N - 1];
    CHECK(launch_mix(N, data, 1, data, 1, MC_EXACT));
    CHECK(data[1] == 3 * first + 1 && data[N - 1] == 3 * last + N - 1);
}

static void pin(unsigned *data)
{
    stream(data);
    CHECK(!is_pinned(data));
    stream(data);
    CHECK(is_pinned(data));
}

void __wrap_free(void *block);
void *__real_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset);

int main(void)
{
    use_mock_device();
    unsigned *data = memset(memalign(getpagesize(), BYTES), 1, BYTES);
    pin(data);
    if (fork() == 0)
        _exit(0);
    CHECK(wait(NULL) > 0);

    pin(data);
    CHECK(madvise(data + N / 2, getpagesize(), MADV_DONTNEED) == 0);

    /* As when a library frees the block, and gets its addresses again. */
    pin(data);
    CHECK(__real_mmap(data, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                      -1, 0) == data);
    CHECK(!is_pinned(data));

    pin(data);
    __wrap_free(data); /* By this name, checkers let us ask about its address afterwards. */
    CHECK(!is_pinned(data));
}
