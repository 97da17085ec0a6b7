/* What every part of libmc uses: its lock, its own memory, and its way to report and to stop. */
#ifndef RT_SUPPORT_BASE_H
#define RT_SUPPORT_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "rt/mc_rt.h"

/* The profile charges a copy to the user's guard that called libmc, not to a guard inside it. */
#undef MC_BLAME
#define MC_BLAME(kind) ((void)0)

#define MC_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* Addresses are longs. One below this is a null pointer, or a member reached from one. */
enum { MC_NEAR_NULL = 4096 };

static inline bool mc_is_near_null(long address)
{
    return address > -MC_NEAR_NULL && address < MC_NEAR_NULL;
}

static inline long mc_address(const volatile void *pointer)
{
    return (long)pointer;
}

static inline void *mc_pointer(long address)
{
    return (void *)address;
}

/* -1, 0 or 1, for qsort. */
static inline int mc_compare(long a, long b)
{
    return (a > b) - (a < b);
}

/* These three take a positive divisor, and a dividend of either sign. */
static inline long mc_divide_down(long a, long b)
{
    return a / b - (a % b < 0);
}

static inline long mc_divide_up(long a, long b)
{
    return a / b + (a % b > 0);
}

static inline long mc_round_up(long a, long b)
{
    return mc_divide_up(a, b) * b;
}

/* One lock covers the device and all that is known about it. It comes before the locks of the
 * object registry. Unlocking restores the errno that locking found. Its holder cannot be
 * cancelled. */
void mc_lock(void);
void mc_unlock(void);
/* For a signal handler: whether it interrupted this thread between those two. */
bool mc_is_inside_lock(void);
void mc_unblock_at_unlock(int signal_number);
void mc_reset_lock(void); /* In a forked child, where its holder may not exist. */

/* The loop that messages name: the latest to be launched. */
extern const struct mc_loop *mc_current_loop;

/* Each prints a line on stderr, after the place of that loop. */
void mc_note(const char *format, ...) MC_PRINTF(1);
void mc_warn(const char *format, ...) MC_PRINTF(1);
/* Exits with status 1 and runs no exit handlers, which would meet stale data. */
_Noreturn void mc_fail(const char *format, ...) MC_PRINTF(1);

/* Memory that the wrapped allocators do not see. It starts zeroed. */
void *mc_allocate(size_t bytes);
void mc_free(void *block);
/* As printf, into such memory. */
char *mc_format(const char *format, ...) MC_PRINTF(1);
char *mc_format_list(const char *format, va_list arguments);

/* For the environment. An import of setenv or unsetenv would be taken for the program's own
 * (rt/session/early_start.h), so libmc uses these. */
void mc_default_variable(const char *name, const char *value);
void mc_remove_variable(const char *name);
/* Reads a variable that may be 0 or 1. Anything else is an error: "no" must not mean yes. */
bool mc_is_switched_on(const char *name, bool by_default);

/* Between these, ThreadSanitizer looks away from this thread. They are for reading a span whose
 * gaps may be another thread's, where nothing will depend on what the gaps held. */
void mc_begin_loose_reads(void);
void mc_end_loose_reads(void);

double mc_clock(void); /* Seconds since some fixed moment. */

#define MC_LIST(type)         \
    struct {                  \
        type *items;          \
        long count, capacity; \
    }

/* Returns `items`, moved if need be, with room for at least `count` of `size` bytes each. */
void *mc_grow(void *items, long *capacity, long count, size_t size);

#define MC_RESERVE(list, wanted) \
    ((list).items = mc_grow((list).items, &(list).capacity, wanted, sizeof *(list).items))
#define MC_PUSH(list, ...) \
    (MC_RESERVE(list, (list).count + 1), (list).items[(list).count++] = (__VA_ARGS__))

#endif
