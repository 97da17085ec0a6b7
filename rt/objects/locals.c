/* Host code enters and leaves locals in its innermost loops, so a thread changes its own stack with
 * plain stores. Other threads only search it, under the registry's lock, which its owner takes to
 * move the array. */
#include "rt/objects/locals.h"

#include <pthread.h>
#include <stdatomic.h>

#include "rt/data/eviction.h"

#define LOAD(field) atomic_load_explicit(&(field), memory_order_acquire)
#define STORE(field, value) atomic_store_explicit(&(field), value, memory_order_release)

struct local {
    atomic_long version; /* Odd while the entry is being reused. */
    atomic_long low, high;
    atomic_long lowest; /* The lowest start of this local and all before it, which ends a search. */
    atomic_bool is_transient;
    atomic_bool was_found; /* Until then, nothing else in the runtime knows of it. */
};

struct stack {
    struct local *locals;
    atomic_long count;
    long capacity;
    struct stack *next;
};

static struct stack *stacks; /* Under mc_lock_objects. */
static __thread struct stack *own;
static pthread_key_t thread_end;

static struct mc_span span_of(const struct local *local)
{
    return (struct mc_span){LOAD(local->low), LOAD(local->high)};
}

static void drop_from(struct stack *stack, long index)
{
    for (long i = LOAD(stack->count) - 1; i >= index; i--) {
        STORE(stack->count, i);
        if (LOAD(stack->locals[i].was_found)) {
            mc_objects_changed();
            mc_object_ended(span_of(&stack->locals[i]));
        }
    }
}

static void end_thread(void *ended)
{
    struct stack *stack = ended, **link = &stacks;
    drop_from(stack, 0);
    mc_lock_objects();
    while (*link != stack)
        link = &(*link)->next;
    *link = stack->next;
    mc_unlock_objects();
    mc_free(stack->locals);
    mc_free(stack);
    own = NULL;
}

static void watch_for_thread_ends(void)
{
    pthread_key_create(&thread_end, end_thread);
}

static void begin_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    own = mc_allocate(sizeof *own);
    pthread_once(&once, watch_for_thread_ends);
    pthread_setspecific(thread_end, own);
    mc_lock_objects();
    own->next = stacks;
    stacks = own;
    mc_unlock_objects();
}

static void grow(struct stack *stack)
{
    mc_lock_objects();
    long used = stack->capacity;
    stack->locals = mc_grow(stack->locals, &stack->capacity, used + 1, sizeof *stack->locals);
    for (long i = used; i < stack->capacity; i++)
        STORE(stack->locals[i].version, 0);
    mc_unlock_objects();
}

/* The earliest local that meets `span`, or null. One that is being reused has already ended. */
static struct local *earliest_in(const struct stack *stack, struct mc_span span)
{
    struct local *found = NULL;
    for (long i = LOAD(stack->count) - 1; i >= 0 && LOAD(stack->locals[i].lowest) < span.high;
         i--) {
        struct local *local = &stack->locals[i];
        long version = LOAD(local->version);
        if (version % 2 == 0 && mc_meet(span_of(local), span) && LOAD(local->version) == version)
            found = local;
    }
    return found;
}

long mc_enter_local(unsigned long start, unsigned long size, enum mc_residence residence)
{
    if (!own)
        begin_thread();
    struct stack *stack = own;
    struct mc_span span = {(long)start, (long)(start + size)};
    const struct local *stale = earliest_in(stack, span);
    if (stale)
        drop_from(stack, stale - stack->locals);
    long index = LOAD(stack->count);
    if (index == stack->capacity)
        grow(stack);

    struct local *local = &stack->locals[index];
    long version = LOAD(local->version);
    STORE(local->version, version + 1);
    STORE(local->low, span.low);
    STORE(local->high, span.high);
    STORE(local->lowest, index ? mc_min(span.low, LOAD(local[-1].lowest)) : span.low);
    STORE(local->is_transient, residence == MC_TRANSIENT);
    STORE(local->was_found, false);
    STORE(local->version, version + 2);
    STORE(stack->count, index + 1);
    return index;
}

void mc_leave_local(const long *entered)
{
    if (own)
        drop_from(own, *entered);
}

struct mc_object mc_local_at(long address, bool make_transient)
{
    for (struct stack *stack = stacks; stack; stack = stack->next) {
        struct local *local = earliest_in(stack, mc_one_byte(address));
        if (!local)
            continue;
        STORE(local->was_found, true);
        if (make_transient)
            STORE(local->is_transient, true);
        return (struct mc_object){span_of(local), .is_transient = LOAD(local->is_transient)};
    }
    return (struct mc_object){0};
}

void mc_forget_other_threads(void)
{
    stacks = own;
    if (own)
        own->next = NULL;
}
