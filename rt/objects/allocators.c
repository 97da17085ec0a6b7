/* The linker sends the program's calls of the allocators here (rt/wrapped.def), so that objects are
 * registered when they begin, and lose their device copies before their addresses are reused. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rt/data/eviction.h"
#include "rt/data/mirror.h"
#include "rt/objects/registry.h"
#include "rt/queues/pins.h"
#include "rt/session/early_start.h"

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__real_memalign(size_t alignment, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
ssize_t __real_getdelim(char **line, size_t *size, int delimiter, FILE *file);
void *__real_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset);
int __real_munmap(void *address, size_t size);
void *__real_mremap(void *address, size_t old_size, size_t size, int flags, ...);
int __real_mprotect(void *address, size_t size, int protection);
int __real_madvise(void *address, size_t size, int advice);

/* ---- The heap */

static void *began(void *block, size_t size)
{
    if (block)
        mc_add_allocation(mc_address(block), (long)size);
    mc_expect_data(size);
    return block;
}

/* Unregisters a block that the C library may move, and brings home the bytes that it will keep. */
static struct mc_span give_up(void *block, size_t kept)
{
    if (!block)
        return (struct mc_span){0};
    struct mc_span span = mc_remove_allocation(mc_address(block));
    if (mc_may_have_mirror(span))
        mc_read(block, kept < (size_t)mc_length(span) ? (long)kept : mc_length(span));
    mc_object_ended(span);
    return span;
}

void *__wrap_malloc(size_t size)
{
    return began(__real_malloc(size), size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return began(__real_calloc(count, size), count * size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return began(__real_aligned_alloc(alignment, size), size);
}

void *__wrap_memalign(size_t alignment, size_t size)
{
    return began(__real_memalign(alignment, size), size);
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size)
{
    mc_write(block, sizeof *block);
    int error = __real_posix_memalign(block, alignment, size);
    if (!error)
        began(*block, size);
    return error;
}

void __wrap_free(void *block)
{
    if (block)
        mc_object_ended(mc_remove_allocation(mc_address(block)));
    __real_free(block);
}

void *__wrap_realloc(void *block, size_t size)
{
    struct mc_span old = give_up(block, size);
    void *moved = __real_realloc(block, size);
    if (!moved && size && !mc_is_empty(old))
        mc_add_allocation(old.low, mc_length(old));
    return began(moved, size);
}

void *__wrap_reallocarray(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes))
        return __wrap_realloc(block, bytes);
    errno = ENOMEM;
    return NULL;
}

/* These reallocate inside the C library, where the linker's wrapping does not reach. */
ssize_t __wrap_getdelim(char **line, size_t *size, int delimiter, FILE *file)
{
    if (!line || !size)
        return __real_getdelim(line, size, delimiter, file);
    char *before = *line;
    struct mc_span old = give_up(before, MC_FAR);
    ssize_t length = __real_getdelim(line, size, delimiter, file);
    began(*line, *line == before ? (size_t)mc_max((long)*size, mc_length(old)) : *size);
    return length;
}

ssize_t __wrap___getdelim(char **line, size_t *size, int delimiter, FILE *file)
{
    return __wrap_getdelim(line, size, delimiter, file);
}

ssize_t __wrap_getline(char **line, size_t *size, FILE *file)
{
    return __wrap_getdelim(line, size, '\n', file);
}

/* ---- Mappings */

static struct mc_span pages(const void *address, size_t size)
{
    long start = mc_address(address);
    if (start < 0 || start >= MC_FAR || size >= MC_FAR)
        return (struct mc_span){0};
    return (struct mc_span){start, start + mc_round_up((long)size, getpagesize())};
}

/* The pages are about to go, or to change in a way that no guard announces. */
static void give_up_pages(struct mc_span span, bool keep_contents)
{
    mc_range_ended(span, keep_contents);
    mc_remove_range(span);
}

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    if (flags & MAP_FIXED)
        give_up_pages(pages(address, size), true);
    void *start = __real_mmap(address, size, protection, flags, file, offset);
    if (start != MAP_FAILED && protection & PROT_READ) {
        struct mc_span span = {mc_address(start), mc_address(start) + (long)size};
        mc_add_object((struct mc_object){span, .is_transient = flags & MAP_SHARED});
        mc_expect_data(size);
    }
    return start;
}

void *__wrap_mmap64(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    return __wrap_mmap(address, size, protection, flags, file, offset);
}

int __wrap_munmap(void *address, size_t size)
{
    if (mc_address(address) % getpagesize() == 0)
        give_up_pages(pages(address, size), false);
    return __real_munmap(address, size);
}

void *__wrap_mremap(void *address, size_t old_size, size_t size, int flags, ...)
{
    void *target = NULL;
    if (flags & MREMAP_FIXED) {
        va_list arguments;
        va_start(arguments, flags);
        target = va_arg(arguments, void *);
        va_end(arguments);
        give_up_pages(pages(target, size), true);
    }
    struct mc_object old = mc_object_at(mc_address(address));
    give_up_pages(pages(address, old_size), true);
    void *start = __real_mremap(address, old_size, size, flags, target);
    if (mc_is_empty(old.span))
        return start;
    if (start != MAP_FAILED)
        old.span = (struct mc_span){mc_address(start), mc_address(start) + (long)size};
    mc_add_object(old);
    return start;
}

/* Nothing may come home to pages that cannot be written, or be read from pages that cannot be. */
int __wrap_mprotect(void *address, size_t size, int protection)
{
    struct mc_span span = pages(address, size);
    mc_range_ended(span, true);
    if (!(protection & PROT_READ))
        mc_remove_range(span);
    return __real_mprotect(address, size, protection);
}

/* Some advice replaces the pages. */
int __wrap_madvise(void *address, size_t size, int advice)
{
    if (!mc_is_inside_lock()) { /* An allocator that libmc itself calls may give advice. */
        mc_lock();
        mc_unpin(pages(address, size));
        mc_unlock();
    }
    return __real_madvise(address, size, advice);
}
