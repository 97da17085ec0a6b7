/* The guards of MPI calls (rt/mc_mpi.h).
 *
 * A send is a read by the host, and a receive is a write, since it may be shorter than its buffer.
 * Between its start and its end a receive is in flight (rt/data/transient.h). That is sound however
 * long it is believed to last, so a request that ends unseen costs only time. */
#include "rt/data/transient.h"
#include "rt/mpi/datatypes.h"

struct mc_message {
    const struct mc_datatype_reader *reader;
    struct mc_ranges read, written;
    long request;
    long copies; /* A library may give one handle to all requests that are complete at once. */
    bool is_persistent, is_active;
};

static MC_LIST(struct mc_message *) requests;
static struct mc_ranges exposed;

/* ---- Messages */

struct mc_message *mc_new_message(const struct mc_datatype_reader *reader, int lasts)
{
    if (!lasts && !mc_needs_guard(MC_HOST_WRITES))
        return NULL;
    struct mc_message *message = mc_allocate(sizeof *message);
    message->reader = reader;
    return message;
}

static struct mc_ranges *bytes_of(struct mc_message *message, enum mc_use use)
{
    return use == MC_HOST_READS ? &message->read : &message->written;
}

void mc_add_elements(struct mc_message *message, enum mc_use use, const volatile void *start,
                     long skipped, long count, long type)
{
    if (message && count > 0)
        mc_add_datatype(bytes_of(message, use), message->reader, mc_address(start), skipped, count,
                        type);
}

void mc_add_everything(struct mc_message *message, enum mc_use use)
{
    if (message)
        mc_ranges_add(bytes_of(message, use), MC_EVERYWHERE);
}

static void claim(const struct mc_message *message)
{
    MC_EACH_SPAN (span, &message->read, MC_EVERYWHERE)
        mc_claim(MC_HOST_READS, span);
    MC_EACH_SPAN (span, &message->written, MC_EVERYWHERE)
        mc_claim(MC_HOST_WRITES, span);
}

void mc_guard_message(const struct mc_message *message)
{
    if (!message || !mc_needs_guard(MC_HOST_WRITES))
        return;
    mc_lock();
    claim(message);
    mc_settle_and_unlock();
}

void mc_free_message(struct mc_message *message)
{
    if (!message)
        return;
    mc_ranges_free(&message->read);
    mc_ranges_free(&message->written);
    mc_free(message);
}

/* ---- What is in flight */

static void add_all(struct mc_ranges *to, const struct mc_ranges *from)
{
    MC_EACH_SPAN (span, from, MC_EVERYWHERE)
        mc_ranges_add(to, span);
}

/* Another thread may have launched since the guard. */
static void activate(struct mc_message *message)
{
    message->is_active = true;
    claim(message);
    add_all(&mc_in_flight, &message->written);
}

static void deactivate(struct mc_message *message)
{
    bool was_writing = message->is_active && message->written.count > 0;
    message->is_active = false;
    if (!was_writing)
        return;
    mc_ranges_remove(&mc_in_flight, MC_EVERYWHERE);
    add_all(&mc_in_flight, &exposed);
    for (long i = 0; i < requests.count; i++)
        if (requests.items[i]->is_active)
            add_all(&mc_in_flight, &requests.items[i]->written);
}

void mc_expose_message(struct mc_message *message)
{
    mc_lock();
    activate(message);
    add_all(&exposed, &message->written);
    mc_settle_and_unlock();
    mc_free_message(message);
}

/* ---- Requests */

static struct mc_message **find(long request)
{
    for (long i = 0; i < requests.count; i++)
        if (requests.items[i]->request == request)
            return &requests.items[i];
    return NULL;
}

static void forget(struct mc_message **place)
{
    struct mc_message *message = *place;
    deactivate(message);
    *place = requests.items[--requests.count];
    mc_free_message(message);
}

/* An earlier request with the same handle is complete. */
static void enter(struct mc_message *message, long request)
{
    struct mc_message **earlier = find(request);
    message->request = request;
    message->copies = earlier && !message->is_persistent ? (*earlier)->copies + 1 : 1;
    if (earlier)
        forget(earlier);
    MC_PUSH(requests, message);
}

void mc_post_message(struct mc_message *message, long request)
{
    mc_lock();
    enter(message, request);
    activate(message);
    mc_settle_and_unlock();
}

void mc_keep_message(struct mc_message *message, long request)
{
    mc_lock();
    message->is_persistent = true;
    enter(message, request);
    mc_unlock();
}

void mc_start_request(long request)
{
    mc_lock();
    if (!find(request)) {
        struct mc_message *unknown = mc_new_message(NULL, true);
        mc_add_everything(unknown, MC_HOST_WRITES);
        unknown->is_persistent = true;
        enter(unknown, request);
    }
    activate(*find(request));
    mc_settle_and_unlock();
}

int mc_guard_request(long request)
{
    mc_lock();
    struct mc_message **place = find(request);
    bool is_persistent = place && (*place)->is_persistent;
    if (!place)
        mc_claim(MC_HOST_WRITES, MC_EVERYWHERE);
    mc_settle_and_unlock();
    return is_persistent;
}

void mc_end_request(long request)
{
    mc_lock();
    struct mc_message **place = find(request);
    if (place)
        deactivate(*place);
    if (place && !(*place)->is_persistent && --(*place)->copies == 0)
        forget(place);
    mc_unlock();
}

/* A receive goes on without its request, and nothing will tell when it has ended. */
void mc_free_request(long request)
{
    mc_lock();
    struct mc_message **place = find(request);
    if (place && (*place)->is_active)
        add_all(&exposed, &(*place)->written);
    if (place && --(*place)->copies == 0)
        forget(place);
    mc_unlock();
}
