/* How host code calls functions of other files, and returns to them.
 *
 * Code that mesicc did not compile has no guards, so all data must be home while it runs. Whether a
 * function is such code is known only at the link, and these macros ask through weak symbols. */
#ifndef MC_CALLS_H
#define MC_CALLS_H

#include "mc_guard.h"

/* ---- Code that mesicc did not compile */

/* Such code has run, so there may be exit handlers that read anything, and stray pointers. */
extern int mc_foreign_code_ran;

MC_INLINE int mc_foreign_code_has_run(void)
{
    return __atomic_load_n(&mc_foreign_code_ran, __ATOMIC_RELAXED);
}

MC_INLINE void mc_note_foreign_code(void)
{
    if (!mc_foreign_code_has_run())
        __atomic_store_n(&mc_foreign_code_ran, 1, __ATOMIC_RELAXED);
}

/* Before a stretch that runs it, and has no other guards. */
#define mc_unknown_code() (mc_note_foreign_code(), mc_write_all())

/* Before a call to it that guarded code follows, and before a return to it. This spares what the
 * program keeps on the device with mc.h. */
void mc_guard_all_but_kept(void);

#define mc_hand_over()                                                                 \
    (mc_note_foreign_code(), mc_needs_guard(MC_HOST_WRITES)                            \
                                 ? (MC_BLAME(MC_BY_ANYTHING), mc_guard_all_but_kept()) \
                                 : (void)0)

/* After that, for a pointer that such code is given: the kept array that it points into. */
void mc_guard_kept(enum mc_use use, const volatile void *pointer);
#define mc_write_kept(pointer) MC_GUARD(MC_HOST_WRITES, mc_guard_kept, pointer)

/* So such code may call a function, which relies on its callers' guards, on data that is not home.
 * That is provided for in a shared library, and in a file that includes mc.h. */
extern int mc_keeps_data;
#define MC_KEEPS_DATA MC_IS_SET(mc_keeps_data)
#if defined __PIC__ && !defined __PIE__
#define MC_LIBRARY_KEEPS_DATA MC_KEEPS_DATA
#else
#define MC_LIBRARY_KEEPS_DATA 0
#endif

/* As `main` returns, and in the wrapper of `exit`: does mc_write_all if anything of the user's
 * may still run, that is if foreign code ran or the program has destructors. */
void mc_exiting(void);

/* ---- Second entries */

/* A function `f` that mesicc compiled has a second entry, mc_entry_f, for callers that guard
 * themselves. It leaves data on the device. Where it is missing, `f` is unknown code. */
#define MC_CALL(f) MC_ENTRY_OR(f, mc_entry_##f, mc_hand_over())
#define MC_ENTRY_OR(f, entry, otherwise)                       \
    (__extension__({                                           \
        extern __typeof__(f) entry __attribute__((__weak__));  \
        __typeof__(f) *mc_entry = entry;                       \
        mc_entry ? mc_entry : (otherwise, (__typeof__(f) *)f); \
    }))

/* A call of MPI goes to a wrapper at the end of the file (rt/mc_mpi.h). */
#define MC_DECLARE_WRAPPER(f) \
    extern __typeof__(f) mc_wrapper_##f __attribute__((__weak__, __visibility__("hidden")))
#define MC_WRAPPER_OF(f)        \
    (__extension__({            \
        MC_DECLARE_WRAPPER(f);  \
        MC_BLAME(MC_BY_ACCESS); \
        mc_wrapper_##f;         \
    }))

#define MC_SAME_ENTRY(f) __typeof__(f) mc_entry_##f __attribute__((__alias__(#f)))

/* ---- Calls in loops, whose guards may be hoisted */

/* Beside its second entry lies mc_manner_f, which says whether a loop may call `f` itself,
 * unguarded. */
enum mc_manner {
    MC_MAY_LAUNCH = 1,
    MC_IS_UNKNOWN = 2,
    MC_NEEDS_ENTRY = 4,     /* Its entry does more than guard data. */
    MC_READS_ARGUMENTS = 8, /* It touches, unguarded, the objects that they point into. */
    MC_WRITES_ARGUMENTS = 16,
    MC_TOUCHES_DATA = 32,    /* Its entry does more than wait, or hand over to other threads. */
    MC_STORES_INTEGERS = 64, /* It may change those that a caller's guards were worked out from. */
    MC_STORES_POINTERS = 128,
    MC_STORES_STATICS = 256, /* Those of its own file, which may call it through a pointer. */
    MC_REACHES_FURTHER = 512 /* It reads or writes other objects than its arguments' too. */
};

#define MC_MANNER(f, manner) const int mc_manner_##f = manner
#define MC_MANNER_OF(f)                                           \
    (__extension__({                                              \
        extern const int mc_manner_##f __attribute__((__weak__)); \
        &mc_manner_##f ? mc_manner_##f : MC_IS_UNKNOWN;           \
    }))

/* Whether guarding the pointer's whole array moves little, beside a loop of this many trips. */
int mc_can_afford(enum mc_use use, long pointer, long trips);
#define MC_ANY_POINTER (-1L)
#define MC_UNCOUNTED __LONG_MAX__ /* Such a loop is taken to walk the arrays that it names. */
#define MC_AFFORDS(use, pointer, trips) \
    (!mc_needs_guard(use) || mc_can_afford(use, (long)(pointer), trips))

/* Guards what that many calls of such a function may touch, given these pointers. Returns 0 instead
 * if that would move far more than the calls can use. */
int mc_prepare_calls(int manner, int pointer_count, const long *trips_and_pointers);
#define MC_PREPARE(manner, ...)                                                 \
    (mc_is_ready(manner) ||                                                     \
     (MC_BLAME(MC_BY_ACCESS),                                                   \
      mc_prepare_calls(manner, sizeof MC_LONGS(__VA_ARGS__) / sizeof(long) - 1, \
                       MC_LONGS(__VA_ARGS__))))

MC_INLINE int mc_is_ready(int manner)
{
    if (manner & (MC_IS_UNKNOWN | MC_NEEDS_ENTRY))
        return 0;
    if (manner & MC_WRITES_ARGUMENTS)
        return !mc_needs_guard(MC_HOST_WRITES);
    return !(manner & MC_READS_ARGUMENTS) || !mc_needs_guard(MC_HOST_READS);
}

/* A function that reaches further may have mc_preparer_f, which does that for calls that are all
 * given the same pointers. Its list has a place for each argument. */
#define MC_PREPARE_BY(f, ...)                                               \
    (__extension__({                                                        \
        extern int mc_preparer_##f(const long *) __attribute__((__weak__)); \
        &mc_preparer_##f &&mc_preparer_##f(MC_LONGS(__VA_ARGS__));          \
    }))

/* Unknown code that may never be called is prepared for only where that costs nothing. */
#define MC_IS_KNOWN_OR_FREE(manner) \
    (!((manner)&MC_IS_UNKNOWN) ||   \
     (mc_foreign_code_has_run() && !MC_KEEPS_DATA && !mc_needs_guard(MC_HOST_WRITES)))

/* Until then its calls are guarded. After the first, the device holds nothing, and `*mc_left` says
 * so. */
#define MC_CALL_WARILY(f) MC_ENTRY_OR(f, mc_entry_##f, (mc_hand_over(), *mc_left = !MC_KEEPS_DATA))

/* Clearing it lets the C compiler drop this test from trips that make no such call. */
MC_INLINE int mc_take_note(int *mc_note)
{
    int mc_was_set = *mc_note;
    *mc_note = 0;
    return mc_was_set;
}

/* ---- Calls through pointers */

/* The linker gathers these, for functions whose address is taken, in the section mc_targets. */
typedef void (*mc_function)(void);
struct mc_target {
    mc_function function, entry;
    const int *manner; /* Null for a function that mesicc did not compile. */
};

#define MC_LIST_TARGET(name, function, entry, manner)                            \
    static const struct mc_target name                                           \
        __attribute__((__used__, __section__("mc_targets"), __aligned__(8))) = { \
            (mc_function)function, (mc_function)entry, &manner}
#define MC_TARGET(f) MC_LIST_TARGET(mc_target_##f, f, mc_entry_##f, mc_manner_##f)
#define MC_OUTSIDE_TARGET(f)                                                              \
    static void mc_weakref_##f(void) __attribute__((__weakref__(#f)));                    \
    extern void mc_weakentry_##f(void) __asm__("mc_entry_" #f) __attribute__((__weak__)); \
    extern const int mc_manner_##f __attribute__((__weak__));                             \
    MC_LIST_TARGET(mc_target_##f, mc_weakref_##f, mc_weakentry_##f, mc_manner_##f)

/* For null, the worst of all targets. */
int mc_find_manner(mc_function function);

/* The function's second entry, unless it has none or a `forbidden` manner: then it is unknown. */
mc_function mc_find_entry(mc_function function, int forbidden);

#define MC_CALL_THROUGH(...) MC_CALL_UNLESS(0, __VA_ARGS__)
#define MC_CALL_QUIET(...) MC_CALL_UNLESS(MC_MAY_LAUNCH, __VA_ARGS__)
#define MC_CALL_UNLESS(forbidden, ...)                                           \
    (__extension__({                                                             \
        __auto_type mc_callee = (__VA_ARGS__);                                   \
        MC_BLAME(MC_BY_ANYTHING);                                                \
        (__typeof__(mc_callee))mc_find_entry((mc_function)mc_callee, forbidden); \
    }))

/* ---- Returns */

/* Set for a function that launches, by its second entry or by a caller in its own file, and
 * cleared at once by the function. */
MC_THREAD_LOCAL(int, mc_caller_is_known);
#define MC_CALLER_IS_KNOWN MC_OWN(mc_caller_is_known)
#define MC_CALL_HERE(f) (MC_CALLER_IS_KNOWN = 1, f)

MC_INLINE int mc_take_caller(void)
{
    int is_known = MC_CALLER_IS_KNOWN;
    MC_CALLER_IS_KNOWN = 0;
    if (!is_known)
        mc_note_foreign_code();
    return is_known;
}

/* `*mc_where` is null if the caller is known. */
MC_INLINE void mc_return_to(const char *const *mc_where)
{
    if (*mc_where && mc_needs_guard(MC_HOST_WRITES)) {
        mc_blame(*mc_where);
        mc_guard_all_but_kept();
    }
}

MC_INLINE void mc_return_from_main(const int *unused)
{
    (void)unused;
    mc_exiting();
}

MC_INLINE void mc_before_cleanup(const void *unused)
{
    (void)unused;
    mc_unknown_code();
}

#define MC_ANY_CALLER                                      \
    const char *const mc_caller MC_ON_EXIT(mc_return_to) = \
        mc_take_caller() ? 0 : MC_HERE(MC_BY_RETURN)
#define MC_BEFORE_CLEANUP(name) *name MC_ON_EXIT(mc_before_cleanup)
#define MC_MAIN const int mc_main MC_ON_EXIT(mc_return_from_main) = 0

#endif
