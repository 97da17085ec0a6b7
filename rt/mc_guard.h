/* What host code tells libmc, so that neither side ever works on stale data.
 *
 * Only memory whose end the runtime sees may stay on a device after mc_launch returns: wrapped
 * allocations, private mappings, and the variables declared here as MC_RESIDENT. Host code
 * touches every other variable unguarded, even where a launch names its extent.
 *
 * Guards are hoisted above the conditions that protect an access, so any address and any count
 * is allowed: null, freed, far outside an object. A guard concerns only what a device holds.
 * Each keeps errno, and may be called from any thread. Like mc_rt.h, this includes nothing. */
#ifndef MC_GUARD_H
#define MC_GUARD_H

#define MC_INLINE static __inline__ __attribute__((__always_inline__, __artificial__, __unused__))
#define MC_IS_SET(flag) __builtin_expect(__atomic_load_n(&(flag), __ATOMIC_ACQUIRE), 0)

/* gcc refuses a thread-local variable in any function that a `target` region of OpenMP may call. So
 * a file that keeps such a region reaches each through a function of libmc's. */
#define MC_THREAD_LOCAL(type, name) \
    extern __thread type name;      \
    __typeof__(type) *name##_address(void)
#ifdef MC_KEEPS_TARGET
#define MC_OWN(name) (*name##_address())
#else
#define MC_OWN(name) name
#endif

/* ---- Guards */

enum mc_use {
    MC_HOST_READS,  /* Bring it home. Device copies stay valid. */
    MC_HOST_WRITES, /* It may be read, and written in part: bring it home, then invalidate copies.
                     */
    MC_HOST_OVERWRITES /* Every byte is written before any is read: only invalidate copies. */
};

extern int mc_device_is_newer; /* Some byte is current only on a device, or on its way home. */
extern int mc_device_has_copy; /* That, or some device copy is trusted or still being made. */

/* `size` bytes at start + the sum of stride * t, for each t in [0, count) of each dimension.
 * `shape` holds a stride (of any sign) and a count for each. A size or count below 1 means none. */
void mc_guard_box(enum mc_use use, const volatile void *start, long size, int dimensions,
                  const long *shape);
void mc_guard_span(enum mc_use use, const volatile void *start, long size); /* No dimensions. */
/* The object that `pointer` points into. For a pointer just outside objects (one past the end,
 * or `a - 1` for counting from 1) that is every object that it could have come from. */
void mc_guard_object(enum mc_use use, const volatile void *pointer);
void mc_guard_all(enum mc_use use);

/* The object that unknown subscripts of `pointer` reach. That is the same, unless the pointer may
 * have strayed far outside it, as `v - first` does: then it is everything. */
enum mc_way { MC_EITHER_WAY, MC_FORWARDS };
void mc_guard_array(enum mc_use use, const volatile void *pointer, enum mc_way way);

/* Some file's code may make such a pointer, or a loop was given one. */
extern int mc_pointers_stray;
#define MC_STRAY_POINTERS                                             \
    static __attribute__((__constructor__)) void mc_note_strays(void) \
    {                                                                 \
        mc_pointers_stray = 1;                                        \
    }

/* `size` bytes at `offset` in each row of a table. For that table, and for any tables that it leads
 * through, `path` holds the offset of the first pointer, the stride to the next, and their count.
 */
#define MC_WHOLE_ROW __LONG_MAX__
void mc_guard_rows(enum mc_use use, const volatile void *table, long offset, long size, int levels,
                   const long *path);

/* Before a store to what may be a volatile flag: while other threads run, does mc_write_all. */
void mc_publish(void);

MC_INLINE int mc_needs_guard(enum mc_use use)
{
    return use == MC_HOST_READS ? MC_IS_SET(mc_device_is_newer) : MC_IS_SET(mc_device_has_copy);
}

/* For the profile: one of these letters, and then the file:line of the guard that is calling libmc.
 * A guard that has nothing to do never sets it. */
MC_THREAD_LOCAL(const char *, mc_blamed);
#define MC_BY_ACCESS "a"
#define MC_BY_ANYTHING "e"
#define MC_BY_RETURN "r"
#define MC_QUOTED(text) #text
#define MC_EXPANDED(text) MC_QUOTED(text)
#define MC_HERE(kind) kind __FILE__ ":" MC_EXPANDED(__LINE__)
#define MC_BLAME(kind) mc_blame(MC_HERE(kind))

MC_INLINE void mc_blame(const char *mc_where)
{
    MC_OWN(mc_blamed) = mc_where;
}

/* The arguments of these are evaluated only while a device holds something. */
#define MC_GUARD(use, call, ...) \
    (mc_needs_guard(use) ? (MC_BLAME(MC_BY_ACCESS), call(use, __VA_ARGS__)) : (void)0)
#define MC_GUARD_ALL(use) \
    (mc_needs_guard(use) ? (MC_BLAME(MC_BY_ANYTHING), mc_guard_all(use)) : (void)0)
#define MC_LONGS(...) ((const long[]){__VA_ARGS__})
#define MC_SHAPE(...) sizeof MC_LONGS(__VA_ARGS__) / (2 * sizeof(long)), MC_LONGS(__VA_ARGS__)

#define mc_read(start, size) MC_GUARD(MC_HOST_READS, mc_guard_span, start, size)
#define mc_write(start, size) MC_GUARD(MC_HOST_WRITES, mc_guard_span, start, size)
#define mc_overwrite(start, size) MC_GUARD(MC_HOST_OVERWRITES, mc_guard_span, start, size)
#define mc_read_box(start, size, ...) \
    MC_GUARD(MC_HOST_READS, mc_guard_box, start, size, MC_SHAPE(__VA_ARGS__))
#define mc_write_box(start, size, ...) \
    MC_GUARD(MC_HOST_WRITES, mc_guard_box, start, size, MC_SHAPE(__VA_ARGS__))
#define mc_read_object(pointer) MC_GUARD(MC_HOST_READS, mc_guard_object, pointer)
#define mc_write_object(pointer) MC_GUARD(MC_HOST_WRITES, mc_guard_object, pointer)
#define mc_read_array(pointer, way) MC_GUARD(MC_HOST_READS, mc_guard_array, pointer, way)
#define mc_write_array(pointer, way) MC_GUARD(MC_HOST_WRITES, mc_guard_array, pointer, way)
#define MC_PATH(...) sizeof MC_LONGS(__VA_ARGS__) / (3 * sizeof(long)), MC_LONGS(__VA_ARGS__)
#define mc_read_rows(table, offset, size, ...) \
    MC_GUARD(MC_HOST_READS, mc_guard_rows, table, offset, size, MC_PATH(__VA_ARGS__))
#define mc_write_rows(table, offset, size, ...) \
    MC_GUARD(MC_HOST_WRITES, mc_guard_rows, table, offset, size, MC_PATH(__VA_ARGS__))
#define mc_before_flag() \
    (mc_needs_guard(MC_HOST_WRITES) ? (MC_BLAME(MC_BY_ANYTHING), mc_publish()) : (void)0)
/* For a pointer that is only followed forwards, so is not the end of the object before. */
#define MC_INSIDE(pointer) MC_AT(pointer, 1)
#define mc_read_all() MC_GUARD_ALL(MC_HOST_READS)
#define mc_write_all() MC_GUARD_ALL(MC_HOST_WRITES)

#define MC_IF(condition, guard) (mc_needs_guard(MC_HOST_WRITES) && (condition) ? guard : (void)0)

/* An lvalue, guarded where it is evaluated. */
#define MC_LOAD(...) MC_PLACE(mc_read, __VA_ARGS__)
#define MC_STORE(...) MC_PLACE(mc_write, __VA_ARGS__)
#define MC_PLACE(guard, ...)                \
    (*__extension__({                       \
        __auto_type mc_at = &(__VA_ARGS__); \
        guard(mc_at, sizeof *mc_at);        \
        mc_at;                              \
    }))

/* The same in tight code, where a call for each element would show. Each guard remembers the span
 * around its last bytes that is clear until the next launch, and calls nothing inside it. */
#define MC_LOAD_OFTEN(...) MC_PLACE(mc_read_often, __VA_ARGS__)
#define MC_STORE_OFTEN(...) MC_PLACE(mc_write_often, __VA_ARGS__)
#define mc_read_often(start, size) MC_GUARD_OFTEN(MC_HOST_READS, start, size)
#define mc_write_often(start, size) MC_GUARD_OFTEN(MC_HOST_WRITES, start, size)
#ifdef MC_KEEPS_TARGET
#define MC_GUARD_OFTEN(use, start, size) MC_GUARD(use, mc_guard_span, start, size)
#else
#define MC_GUARD_OFTEN(use, start, size)                                                \
    static __thread struct mc_clearing mc_clearing;                                     \
    (mc_needs_guard(use)                                                                \
         ? mc_guard_unless_clear(use, start, size, &mc_clearing, MC_HERE(MC_BY_ACCESS)) \
         : (void)0)
#endif

struct mc_clearing {
    unsigned long start, size;
    long gains;
};

/* Counts the launches that may have made a device's copy current. */
__extension__ extern _Atomic long mc_gains;

/* As mc_guard_span, and then fills in the clearing. */
void mc_find_clearing(enum mc_use use, const volatile void *start, long size,
                      struct mc_clearing *clearing);

MC_INLINE void mc_guard_unless_clear(enum mc_use use, const volatile void *start, long size,
                                     struct mc_clearing *clearing, const char *mc_where)
{
    unsigned long offset = (unsigned long)start - clearing->start;
    int is_clear = clearing->gains == mc_gains && offset <= clearing->size &&
                   (unsigned long)size <= clearing->size - offset;
    if (__builtin_expect(!is_clear, 0)) {
        mc_blame(mc_where);
        mc_find_clearing(use, start, size, clearing);
    }
}

/* For the arguments of a hoisted guard: a load that cannot fault. Returns `place`, made current,
 * if its `size` bytes (at most 8) lie in a known object or in the live part of this thread's stack.
 * Otherwise returns the address of zeros, having done mc_write_all unless `place` is near null. */
const void *mc_peek(const volatile void *place, long size);
#define MC_PEEK(type, place) (*(type const *)(MC_BLAME(MC_BY_ACCESS), mc_peek(place, sizeof(type))))
#define MC_AT(pointer, bytes) ((const void *)((unsigned long)(pointer) + (unsigned long)(bytes)))
/* The same for a variable that no device holds, at any offset. */
#define MC_PEEK_IN(type, variable, offset)                           \
    ((unsigned long)(offset) <= sizeof variable - sizeof(type)       \
         ? *(type const *)((const char *)&variable + (long)(offset)) \
         : (type)0)

/* The C library keeps this pointer (setvbuf, strtok). As mc_write_object, and from now on the
 * object is MC_TRANSIENT. */
void mc_lend_object(const volatile void *pointer);

/* Before vprintf and its kin: guards what the format makes them follow. The list is not used up. */
void mc_read_printed(const char *format, __builtin_va_list values);

/* In place of `signal`, so that the handler can be guarded. */
void (*mc_signal(int number, void (*handler)(int)))(int);

/* Waits for every launch. It comes before a clock reading, so that timers tell the truth. */
void mc_wait(void);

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

/* Beside that entry lies mc_manner_f, which says whether a loop may call `f` itself, unguarded. */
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

#define MC_ON_EXIT(function) __attribute__((__cleanup__(function), __unused__))
#define MC_ANY_CALLER                                      \
    const char *const mc_caller MC_ON_EXIT(mc_return_to) = \
        mc_take_caller() ? 0 : MC_HERE(MC_BY_RETURN)
#define MC_BEFORE_CLEANUP(name) *name MC_ON_EXIT(mc_before_cleanup)
#define MC_MAIN const int mc_main MC_ON_EXIT(mc_return_from_main) = 0

/* ---- Variables as objects */

enum mc_residence {
    MC_RESIDENT, /* Host code guards it, so it may stay on a device. */
    MC_TRANSIENT /* Only its extent is declared: it comes home, and is forgotten, at each launch. */
};

/* The linker gathers these in the section mc_statics. Several units may declare one variable. */
struct mc_static {
    const volatile void *start;
    unsigned long size;
    long residence;
};

#define MC_STATIC(name, residence)                                 \
    static const struct mc_static mc_static_##name __attribute__(( \
        __used__, __section__("mc_statics"), __aligned__(8))) = {&name, sizeof name, residence}

/* Each thread's locals form a stack. Leaving one drops it, with its device copies, and all that
 * were entered after it, which only a longjmp leaves behind. Entering one drops any that it
 * overlaps. The address is an integer because the variable may hold no value yet.
 * Both are cheap for a local that no launch has used. */
long mc_enter_local(unsigned long start, unsigned long size, enum mc_residence residence);
void mc_leave_local(const long *entered);

#define MC_LOCAL(name, residence)                           \
    const long mc_local_##name MC_ON_EXIT(mc_leave_local) = \
        mc_enter_local((unsigned long)&name, sizeof name, residence)

#endif
