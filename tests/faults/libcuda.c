/* A CUDA driver that fails when it is told to. Like an old one, it has no cuFuncLoad. */
#include "rt/device/cuda/driver.h"
#include "tests/faults/faulty.h"

static long handle(const char *name, const long *words)
{
    int error = strcmp(name, "cuGetErrorString") == 0 ? 0 : planned_error(name);
    return error ? error : call_real(name, words);
}

#define DEFINE(name, suffix, ...) STAND_IN(name, #name suffix, handle)
CU_FUNCTIONS(DEFINE)
