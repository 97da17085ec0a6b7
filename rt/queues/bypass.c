#include "rt/queues/bypass.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

enum { LINE = 64, PAGE = 4096 };

/* The processor's own prefetching stops at the end of each page. */
void *mc_copy_past_caches(void *to, const void *from, size_t bytes)
{
    if (bytes < PAGE)
        return memcpy(to, from, bytes);
    char *target = to;
    const char *source = from;
    size_t done = -(size_t)to % LINE;
    memcpy(target, source, done);
    for (; done + LINE <= bytes; done += LINE) {
        __builtin_prefetch(source + done + PAGE, 0, 2);
        for (size_t at = 0; at < LINE; at += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(target + done + at),
                             _mm_loadu_si128((const __m128i *)(source + done + at)));
    }
    _mm_sfence();
    memcpy(target + done, source + done, bytes - done);
    return to;
}
#else
void *mc_copy_past_caches(void *to, const void *from, size_t bytes)
{
    return memcpy(to, from, bytes);
}
#endif
