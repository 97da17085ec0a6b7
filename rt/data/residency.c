#include "rt/data/residency.h"

#include <stdatomic.h>

#include "rt/data/eviction.h"
#include "rt/data/pool.h"
#include "rt/data/relocation.h"
#include "rt/data/transient.h"
#include "rt/process/threads.h"

/* An object up to this size gets all its room at once. */
enum { ALWAYS_WHOLE = 32 << 20 };

static bool needs_mirror(const struct mc_job *job, int array)
{
    return !mc_is_empty(job->regions[array].span) &&
           !mc_array_is(job, array, MC_ARRAY_LINKED | MC_ARRAY_WATCHED);
}

/* ---- Room */

static bool is_unknown(const struct mc_job *job, int array)
{
    return needs_mirror(job, array) && mc_is_empty(job->regions[array].object.span);
}

/* Arrays that share bytes on the host must share them on the device. So an array that meets
 * unknown memory counts as unknown too, and all of them get one mirror. */
static void make_temporary(struct mc_job *job, int first)
{
    struct mc_span span = job->regions[first].span;
    for (int a = 0; a < job->launch->array_count; a++) {
        struct mc_span other = job->regions[a].span;
        if (needs_mirror(job, a) && mc_meet(span, other) && !mc_covers(span, other)) {
            span = mc_hull(span, other);
            a = -1;
        }
    }
    struct mc_mirror *temporary = mc_temporary_mirror(job->device, span);
    for (int a = 0; a < job->launch->array_count; a++)
        if (needs_mirror(job, a) && mc_meet(span, job->regions[a].span))
            job->regions[a].mirror = temporary;
}

/* A window that grows at least doubles, so that a sweep over a huge object moves it only a few
 * times. A tight one is no larger than the launch needs. */
static struct mc_span choose_window(const struct mc_mirror *mirror, struct mc_span wanted,
                                    bool tight)
{
    struct mc_span object = mirror->node.span, window = mc_hull(mirror->window, wanted);
    if (!tight && !mirror->is_temporary) {
        if (mc_length(object) <= mc_max(ALWAYS_WHOLE, 2 * mc_length(window)))
            return object;
        if (window.low < mirror->window.low)
            window.low -= mc_length(mirror->window);
        if (window.high > mirror->window.high)
            window.high += mc_length(mirror->window);
    }
    window = mc_clip(window, object);
    window.low -= (window.low - object.low) % MC_WINDOW_UNIT;
    return window;
}

static bool widen(struct mc_mirror *mirror, struct mc_span wanted, bool tight)
{
    struct mc_span window = choose_window(mirror, wanted, tight);
    long offset = window.low % MC_ALIGNMENT;
    struct mc_buffer *buffer = mc_make_room(mirror->device, offset + mc_length(window));
    if (!buffer)
        return false;
    mc_move_mirror(mirror, window, buffer, offset);
    mc_finish_moves();
    mc_buffer_release(buffer);
    return true;
}

static bool try_to_place(struct mc_job *job, bool tight)
{
    struct mc_region *regions = job->regions;
    int count = job->launch->array_count;
    for (int a = 0; a < count; a++)
        regions[a].mirror = NULL;
    for (int a = 0; a < count; a++)
        if (is_unknown(job, a) && !regions[a].mirror)
            make_temporary(job, a);
    for (int a = 0; a < count; a++)
        if (needs_mirror(job, a) && !regions[a].mirror)
            regions[a].mirror = mc_mirror_of(job->device, regions[a].object);
    mc_retain_rows(job);

    for (int a = 0; a < count; a++) {
        struct mc_mirror *mirror = regions[a].mirror;
        if (!mirror || mc_covers(mirror->window, regions[a].span))
            continue;
        struct mc_span wanted = {0};
        for (int other = 0; other < count; other++)
            if (regions[other].mirror == mirror)
                wanted = mc_hull(wanted, regions[other].span);
        if (!widen(mirror, wanted, tight))
            return false;
    }
    return mc_place_rows(job);
}

bool mc_place_job(struct mc_job *job)
{
    if (try_to_place(job, false))
        return true;
    mc_drop_temporaries();
    mc_empty_device(job->device);
    if (try_to_place(job, true))
        return true;
    mc_drop_temporaries();
    mc_empty_device(job->device);
    return false;
}

/* ---- Contents */

bool mc_only_overwrites(const struct mc_job *job, int access)
{
    return job->touches[access].is_solid &&
           (job->launch->accesses[access].flags & (MC_READ | MC_WRITE | MC_ATOMIC)) == MC_WRITE;
}

/* The mirror of an access, unless that is empty or of a linked array. */
static struct mc_mirror *mirror_of_access(const struct mc_job *job, int access)
{
    if (mc_is_empty(job->touches[access].span))
        return NULL;
    return job->regions[job->launch->accesses[access].array].mirror;
}

static bool is_transient(const struct mc_mirror *mirror)
{
    return mirror->is_temporary || mirror->transient_at == mc_launch_number;
}

/* While other threads run, a mirror is transient if the loop may leave any of its spans alone. */
static void choose_transients(const struct mc_job *job)
{
    for (int i = 0; i < job->launch->access_count; i++)
        if (mirror_of_access(job, i) && !job->touches[i].is_solid)
            mirror_of_access(job, i)->transient_at = mc_launch_number;
    for (int a = 0; a < job->launch->array_count; a++) {
        struct mc_table *table = job->regions[a].table;
        for (long r = 0; table && r < table->rows.count; r++) {
            struct mc_mirror *mirror = mc_row_mirror(table, r);
            if (mirror)
                mirror->transient_at = mc_launch_number;
        }
    }
}

static void send_span(struct mc_mirror *mirror, struct mc_span span, enum mc_transient_use use)
{
    if (is_transient(mirror)) {
        mc_add_transient(mirror, span, use);
        return;
    }
    MC_EACH_SPAN (flying, &mc_in_flight, span)
        mc_add_transient(mirror, flying, use);
    if (use != MC_TRANSIENT_OVERWRITE)
        MC_EACH_GAP (staying, &mc_in_flight, span)
            mc_mirror_upload(mirror, staying);
}

static void note_written(struct mc_mirror *mirror, struct mc_span span)
{
    if (!is_transient(mirror))
        MC_EACH_GAP (staying, &mc_in_flight, span)
            mc_mirror_written(mirror, staying);
}

/* Rows go up whole, which lets neighbours in the pool travel together; but not while others may be
 * writing parts of them. */
static void send_rows(const struct mc_region *region, bool has_other_writers)
{
    struct mc_table *table = region->table;
    bool is_alone = !has_other_writers && !mc_shared_writes && mc_in_flight.count == 0;
    bool is_current = table->current_at == mc_row_losses && is_alone;
    if (is_current && mc_covers(table->dirty, region->written))
        return;
    for (long r = 0; r < table->rows.count; r++) {
        const struct mc_row *row = &table->rows.items[r];
        struct mc_mirror *mirror = mc_row_mirror(table, r);
        if (!mirror)
            continue;
        struct mc_span written = mc_row_span(region, row, region->written);
        bool goes_whole = is_alone && !is_transient(mirror);
        send_span(mirror, goes_whole ? mirror->window : mc_row_span(region, row, region->span),
                  MC_TRANSIENT_READ);
        send_span(mirror, written, MC_TRANSIENT_WRITE);
        note_written(mirror, written);
    }
    if (is_alone && !table->has_transient_rows) {
        table->current_at = mc_row_losses;
        table->dirty = region->written;
    }
}

void mc_send_job(const struct mc_job *job)
{
    const struct mc_launch *launch = job->launch;
    bool has_other_writers = mc_other_threads_run();
    atomic_fetch_add_explicit(&mc_gains, 1, memory_order_release);
    if (has_other_writers)
        choose_transients(job);

    /* All that is read comes first: a write may cover bytes that another access reads. */
    for (int i = 0; i < launch->access_count; i++) {
        struct mc_mirror *mirror = mirror_of_access(job, i);
        bool writes = launch->accesses[i].flags & MC_WRITE;
        if (mirror)
            send_span(mirror, job->touches[i].span,
                      mc_only_overwrites(job, i) ? MC_TRANSIENT_OVERWRITE
                      : writes                   ? MC_TRANSIENT_WRITE
                                                 : MC_TRANSIENT_READ);
    }
    for (int a = 0; a < launch->array_count; a++)
        if (job->regions[a].table)
            send_rows(&job->regions[a], has_other_writers);
    mc_send_transients();
    mc_flush_transfers(MC_TO_DEVICE);

    for (int i = 0; i < launch->access_count; i++) {
        struct mc_mirror *mirror = mirror_of_access(job, i);
        if (mirror && launch->accesses[i].flags & MC_WRITE)
            note_written(mirror, job->touches[i].span);
    }
}

void mc_finish_job(const struct mc_job *job)
{
    mc_fetch_transients();
    for (int a = 0; a < job->launch->array_count; a++)
        if (mc_array_is(job, a, MC_ARRAY_VARIABLE) && job->regions[a].mirror)
            mc_claim(MC_HOST_WRITES, job->regions[a].span);
    mc_flush_transfers(MC_TO_HOST);
    mc_drop_temporaries();
}

void mc_claim_job(const struct mc_job *job)
{
    const struct mc_launch *launch = job->launch;
    if (!mc_is_job_known(job)) {
        mc_evict(MC_EVERYWHERE);
        return;
    }
    for (int i = 0; i < launch->access_count; i++)
        if (!mc_only_overwrites(job, i))
            mc_claim(launch->accesses[i].flags & MC_WRITE ? MC_HOST_WRITES : MC_HOST_READS,
                     job->touches[i].span);
    for (int i = 0; i < launch->access_count; i++)
        if (mc_only_overwrites(job, i))
            mc_claim(MC_HOST_OVERWRITES, job->touches[i].span);
    mc_flush_transfers(MC_TO_HOST);
}
