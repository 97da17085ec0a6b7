/* What a loop on CPU threads calls (mc_cpu.h). */
#include "rt/mc_cpu.h"

#include "rt/support/base.h"

#include <pthread.h>
#include <stdint.h>
#include <string.h>

/* Two cache lines, since processors fetch them in pairs. No type asks for more alignment. */
enum { MARGIN = 128 };

void *mc_new_copy(const volatile void *contents, unsigned long bytes)
{
    char *block = mc_allocate(bytes + 3UL * MARGIN);
    char *copy = block + (2UL * MARGIN - (uintptr_t)block % MARGIN);
    ((void **)copy)[-1] = block;
    if (contents)
        memcpy(copy, (const void *)contents, bytes);
    return copy;
}

void mc_free_copy(void *copy)
{
    mc_free(((void **)copy)[-1]);
}

static pthread_mutex_t atomic_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void mc_begin_atomic(void)
{
    pthread_mutex_lock(&atomic_lock);
}

void mc_end_atomic(void)
{
    pthread_mutex_unlock(&atomic_lock);
}
