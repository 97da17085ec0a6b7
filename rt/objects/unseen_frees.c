#include "rt/objects/unseen_frees.h"

#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "rt/objects/readable.h"

extern const ElfW(Ehdr) __ehdr_start __attribute__((weak, visibility("hidden")));

bool mc_verifies_blocks;
static long old_break; /* From here to the present break, all can be read. */

bool mc_is_in_library(void)
{
    return &__ehdr_start && mc_address(&__ehdr_start) + __ehdr_start.e_phoff != getauxval(AT_PHDR);
}

__attribute__((no_sanitize("address", "thread"))) static long word_at(long address)
{
    if (address >= old_break && address + (long)sizeof(long) <= mc_address(sbrk(0)))
        return *(volatile long *)mc_pointer(address);
    long word;
    int saved_errno = errno;
    bool is_read = mc_try_to_copy(&word, address, sizeof word);
    errno = saved_errno;
    return is_read ? word : 0;
}

bool mc_is_still_a_block(struct mc_span span)
{
    enum { FLAG_BITS = 7, IS_MAPPED = 2, WORD = sizeof(long) };
    long header = word_at(span.low - WORD);
    return (header & ~FLAG_BITS) - (header & IS_MAPPED ? 2 * WORD : WORD) == mc_length(span);
}

void mc_start_verifying_blocks(void)
{
    if (!mc_is_in_library())
        return;
    old_break = mc_address(sbrk(0));
    /* Another allocator has no such word, and its blocks are believed as they were registered. */
    void *sample = mc_allocate(1);
    long start = mc_address(sample);
    mc_verifies_blocks =
        mc_is_still_a_block((struct mc_span){start, start + (long)malloc_usable_size(sample)});
    mc_free(sample);
}
