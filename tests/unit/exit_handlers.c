/* A handler from before the driver started can still use the device, and a destructor sees its
 * results, although the driver has shut down by then. */
#include "tests/unit/mock_loops.h"

enum { N = 100 };

static unsigned data[N];
MC_STATIC(data, MC_RESIDENT);

static void handler(void)
{
    CHECK(MC_LOAD(data[1]) == 1);
    CHECK(launch_mix(N, data, 1, data, 1, MC_EXACT));
}

__attribute__((destructor)) static void destructor(void)
{
    CHECK(data[1] == 4);
    CHECK(!launch_mix(N, data, 1, data, 1, MC_EXACT) && data[1] == 13);
    _exit(0);
}

int main(void)
{
    use_mock_device();
    CHECK(atexit(handler) == 0);
    CHECK(launch_mix(N, data, 1, data, 1, MC_EXACT) && data[1] == 0);
    return 1;
}
