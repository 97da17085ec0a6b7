#include "kernel/kernel.h"

int64_t kernel_shared_bytes(const struct kernel *kernel)
{
    int64_t bytes = 0;
    VEC_EACH (array, kernel->shared)
        bytes += ((*array)->type->size + 15) / 16 * 16;
    return bytes;
}
