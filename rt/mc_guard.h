/* What host code tells libmc, so that neither side ever works on stale data.
 *
 * Only memory whose end the runtime sees may stay on a device after mc_launch returns: wrapped
 * allocations, private mappings, and the variables declared as MC_RESIDENT. Host code
 * touches every other variable unguarded, even where a launch names its extent.
 *
 * Guards are hoisted above the conditions that protect an access, so any address and any count
 * is allowed: null, freed, far outside an object. A guard concerns only what a device holds.
 * Each keeps errno, and may be called from any thread. Like mc_rt.h, this includes nothing. */
#ifndef MC_GUARD_H
#define MC_GUARD_H

#define MC_INLINE static __inline__ __attribute__((__always_inline__, __artificial__, __unused__))
#define MC_ON_EXIT(function) __attribute__((__cleanup__(function), __unused__))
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

/* Every object that has a loop or a guard refers to a symbol that ends with this suffix. Change it,
 * to "_v2" and so on, along with any layout, constant or meaning that generated code shares with
 * libmc. An object from another version is then refused by the linker, and cannot crash. */
#define MC_ABI_SUFFIX ""
#define MC_VERSIONED(name) __asm__(#name MC_ABI_SUFFIX)

enum mc_use {
    MC_HOST_READS,     /* Bring it home. Device copies stay valid. */
    MC_HOST_WRITES,    /* It may be read and partly written: bring it home, then drop copies. */
    MC_HOST_OVERWRITES /* Every byte is written before any is read: only drop copies. */
};

/* Some byte is current only on a device, or on its way home. */
extern int mc_device_is_newer MC_VERSIONED(mc_device_is_newer);
/* That, or some device copy is valid or still being made. */
extern int mc_device_has_copy MC_VERSIONED(mc_device_has_copy);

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

/* Around an integer that is added to a pointer. One below `lowest` may make the pointer stray. */
#define MC_OFFSET(lowest, ...) mc_tested_offset((__VA_ARGS__), lowest)

MC_INLINE long mc_tested_offset(long mc_count, long mc_lowest)
{
    if (__builtin_expect(mc_count < mc_lowest, 0) &&
        !__atomic_load_n(&mc_pointers_stray, __ATOMIC_RELAXED))
        __atomic_store_n(&mc_pointers_stray, 1, __ATOMIC_RELAXED);
    return mc_count;
}

/* `size` bytes at `offset` in each row of a table. For that table, and any that it leads through,
 * `path` holds the offset of the first pointer, the stride to the next, and their count. */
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

/* For a loop's bound that may mean "no limit", as SIZE_MAX does. The boxes would then overflow. */
#define mc_write_all_if_huge(bound) MC_IF((bound) > 1L << 48, mc_write_all())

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

MC_INLINE void *mc_lend(void *mc_pointer)
{
    mc_lend_object(mc_pointer);
    return mc_pointer;
}

/* Before vprintf and its kin: guards what the format makes them follow. The list is not used up. */
void mc_read_printed(const char *format, __builtin_va_list values);

/* Around the argument of fflush or fclose. A stream in memory then stores to variables that no
 * guard has named, and on which hoisted guards may have relied. So for such a one this does
 * mc_write_all. */
void mc_guard_stream(void *stream);
#define MC_FLUSHED(...) mc_flushed(__VA_ARGS__, MC_HERE(MC_BY_ANYTHING))

MC_INLINE void *mc_flushed(void *mc_stream, const char *mc_where)
{
    if (mc_needs_guard(MC_HOST_WRITES)) {
        mc_blame(mc_where);
        mc_guard_stream(mc_stream);
    }
    return mc_stream;
}

/* In place of `signal`, so that the handler can be guarded. */
void (*mc_signal(int number, void (*handler)(int)))(int);

/* Waits for every launch. It comes before a clock reading, so that timers tell the truth. */
void mc_wait(void);

#endif
