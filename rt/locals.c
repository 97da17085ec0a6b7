#include "rt/locals.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "rt/mirror.h"

struct local {
    struct mc_object object;
    long lowest; /* The lowest start of this local and all before it, which ends a search early. */
};

struct stack {
    /* Held to change the list, or to read another thread's. A spin lock, as it is taken twice for
     * each local and is almost never wanted by two threads. */
    atomic_bool is_busy;
    MC_LIST(struct local) locals;
    struct stack *next;
};

static struct stack *stacks; /* Under mc_lock_objects. */
static __thread struct stack *own;
static pthread_key_t thread_end;

static void hold(struct stack *stack)
{
    while (atomic_exchange_explicit(&stack->is_busy, true, memory_order_acquire))
        sched_yield();
}

static void let_go(struct stack *stack)
{
    atomic_store_explicit(&stack->is_busy, false, memory_order_release);
}

static void drop_from(struct stack *stack, long index)
{
    long count = stack->locals.count;
    if (index >= count)
        return;
    hold(stack);
    stack->locals.count = index;
    let_go(stack);
    mc_objects_changed();
    for (long i = index; i < count; i++)
        mc_object_ended(stack->locals.items[i].object.span);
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
    mc_free(stack->locals.items);
    mc_free(stack);
    own = NULL;
}

static void watch_for_thread_ends(void)
{
    pthread_key_create(&thread_end, end_thread);
}

static struct stack *own_stack(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (own)
        return own;
    own = mc_allocate(sizeof *own);
    pthread_once(&once, watch_for_thread_ends);
    pthread_setspecific(thread_end, own);
    mc_lock_objects();
    own->next = stacks;
    stacks = own;
    mc_unlock_objects();
    return own;
}

/* The index of the earliest local that meets `span`, or the count. */
static long earliest_in(const struct stack *stack, struct mc_span span)
{
    long found = stack->locals.count;
    for (long i = found - 1; i >= 0 && stack->locals.items[i].lowest < span.high; i--)
        if (mc_meet(stack->locals.items[i].object.span, span))
            found = i;
    return found;
}

long mc_enter_local(unsigned long start, unsigned long size, enum mc_residence residence)
{
    struct stack *stack = own_stack();
    struct mc_span span = {(long)start, (long)(start + size)};
    long index = earliest_in(stack, span);
    drop_from(stack, index);
    long lowest = index ? mc_min(span.low, stack->locals.items[index - 1].lowest) : span.low;
    hold(stack);
    MC_PUSH(stack->locals,
            (struct local){{span, .is_transient = residence == MC_TRANSIENT}, lowest});
    let_go(stack);
    return index;
}

void mc_leave_local(const long *entered)
{
    drop_from(own_stack(), *entered);
}

struct mc_object mc_local_at(long address, bool make_transient)
{
    struct mc_object object = {0};
    for (struct stack *stack = stacks; stack && mc_is_empty(object.span); stack = stack->next) {
        hold(stack);
        long index = earliest_in(stack, (struct mc_span){address, address + 1});
        if (index < stack->locals.count) {
            stack->locals.items[index].object.is_transient |= make_transient;
            object = stack->locals.items[index].object;
        }
        let_go(stack);
    }
    return object;
}

void mc_forget_other_threads(void)
{
    stacks = own;
    if (own)
        own->next = NULL;
}
