// Arrays of small integers, with no room to spare, and checksums that see every element.
#include <stdio.h>
#include <stdlib.h>

#define FILLED(type, count)                                                \
    ({                                                                     \
        type *filled = malloc((count) * sizeof *filled);                   \
        for (long at = 0; at < (count); at++)                              \
            filled[at] = (at * 2654435761u + __LINE__ * 40503u) >> 13 & 7; \
        filled;                                                            \
    })

#define SHOW(array, count)                                                \
    do {                                                                  \
        unsigned long digest = 0;                                         \
        for (long at = 0; at < (count); at++)                             \
            digest = digest * 1000003 + (unsigned long)(long)(array)[at]; \
        printf("%s %lu\n", #array, digest);                               \
    } while (0)
