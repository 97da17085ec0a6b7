#include "rt/objects/readable.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "rt/objects/registry.h"

/* The bounds of the program's writable statics, from the linker. */
extern char __data_start[] __attribute__((weak)), _end[] __attribute__((weak));

bool mc_readable_around(long address, struct mc_span *run)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return false;
    *run = (struct mc_span){0};
    for (char line[PATH_MAX + 128], *rest; fgets(line, sizeof line, maps);) {
        struct mc_span pages = {.low = (long)strtoul(line, &rest, 16)};
        if (*rest != '-')
            continue;
        pages.high = (long)strtoul(rest + 1, &rest, 16);
        /* The kernel's own pages and those of drivers may fault whatever their flags say. */
        bool is_driver =
            strstr(rest, " /dev/") && !strstr(rest, " /dev/shm/") && !strstr(rest, " /dev/zero");
        if (rest[1] != 'r' || is_driver || strstr(rest, " [v"))
            continue;
        if (pages.low != run->high && run->high > address)
            break;
        *run = (struct mc_span){pages.low == run->high ? run->low : pages.low, pages.high};
    }
    fclose(maps);
    if (!mc_holds(*run, address))
        *run = (struct mc_span){0};
    return true;
}

static struct mc_span own_stack(void)
{
    static __thread struct mc_span stack;
    if (stack.high)
        return stack;
    int saved_errno = errno;
    pthread_attr_t attributes;
    stack.low = stack.high = -1;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *start;
        size_t size;
        pthread_attr_getstack(&attributes, &start, &size);
        pthread_attr_destroy(&attributes);
        stack = (struct mc_span){mc_address(start), mc_address(start) + (long)size};
    }
    /* The program's arguments and environment lie above the first thread's frames. */
    struct mc_span pages;
    if (gettid() == getpid() && mc_readable_around(stack.high - 1, &pages))
        stack.high = mc_max(stack.high, pages.high);
    errno = saved_errno;
    return stack;
}

bool mc_is_on_own_stack(long address)
{
    return mc_holds(own_stack(), address);
}

bool mc_is_surely_readable(long address, long size)
{
    if (address < 0 || address >= MC_FAR)
        return false;
    struct mc_span span = {address, address + size}, stack = own_stack();
    long frame = mc_address(__builtin_frame_address(0));
    if (mc_holds(stack, frame) && mc_covers((struct mc_span){frame, stack.high}, span))
        return true;
    if (__data_start &&
        mc_covers((struct mc_span){mc_address(__data_start), mc_address(_end)}, span))
        return true;
    return mc_covers(mc_object_at(address).span, span);
}

const void *mc_peek(const volatile void *place, long size)
{
    static const long zeros;
    if (mc_is_near_null(mc_address(place)))
        return &zeros;
    if (!mc_is_surely_readable(mc_address(place), size)) {
        mc_write_all();
        return &zeros;
    }
    mc_read(place, size);
    return (const void *)place;
}

/* The kernel does the copy, and so reports a bad address instead of faulting on it. */
bool mc_try_to_copy(void *destination, long address, size_t size)
{
    struct iovec to = {destination, size}, from = {mc_pointer(address), size};
    ssize_t copied = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
    if (copied >= 0 || errno == EFAULT)
        return copied == (ssize_t)size;

    /* A sandbox may forbid that call. */
    struct mc_span run;
    if (mc_readable_around(address, &run) && (mc_is_empty(run) || run.high - address < (long)size))
        return false;
    memcpy(destination, from.iov_base, size);
    return true;
}

void mc_host_load(void *destination, const volatile void *source, unsigned long size)
{
    long address = mc_address(source);
    int saved_errno = errno;
    mc_read(source, (long)size);
    if (mc_is_surely_readable(address, (long)size))
        memcpy(destination, (const void *)source, size);
    else if (mc_is_near_null(address) || !mc_try_to_copy(destination, address, size))
        memset(destination, 0, size);
    errno = saved_errno;
}
