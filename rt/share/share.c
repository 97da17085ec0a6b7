#include "rt/share/share.h"

#include <omp.h>
#include <sched.h>
#include <string.h>

#include "rt/data/mirror.h"
#include "rt/job/table.h"
#include "rt/launch/shape.h"
#include "rt/process/threads.h"
#include "rt/profile/causes.h"
#include "rt/queues/events.h"
#include "rt/queues/relay.h"
#include "rt/share/balance.h"
#include "rt/share/division.h"
#include "rt/share/members.h"
#include "rt/share/prefetch.h"
#include "rt/share/worker.h"

enum {
    SIZES = 32,         /* Launches within a factor of 4 in iterations are of one kind. */
    MANY_THREADS = 4,   /* From here on, the CPU's part leaves a core to the worker. */
    STEADY_LAUNCHES = 3 /* Data that follows a new cut has arrived in fewer. */
};

/* A launch that copies this much for each second that it lasts is busy copying. */
#define BUSY_BYTES_PER_SECOND 4e9

struct mc_sharing_state {
    struct mc_launch_kind kinds[SIZES];
    char unshared[sizeof((struct mc_job){0}.reason)];
    int copying_launches; /* The latest shared ones that were busy copying. */
    struct mc_prefetch prefetches[];
};

struct mc_shared {
    struct mc_division division;
    struct mc_runs *runs;
    bool arrays_overlap, is_timed, has_worker, needs_relay;
    long copied_bytes;            /* By the worker. */
    bool is_done[MC_MAX_DEVICES]; /* These go by member. */
    double fractions[MC_MAX_DEVICES], seconds[MC_MAX_DEVICES];
    struct mc_portion *on_host; /* The one that the host is running, */
    double host_started_at;     /* since then. */
};

static struct mc_balance balance;
static bool is_under_way;

/* ---- The accelerators' parts */

static bool has_ended(struct mc_device *device, const struct mc_event *marks)
{
    for (int queue = 0; queue < MC_KERNEL_QUEUES; queue++)
        if (!mc_has_happened(device, marks[queue]))
            return false;
    return true;
}

/* Makes the time at which each part started into the time that it took. Waiting for one device
 * after another would hide which ended first. */
static void time_parts(struct mc_shared *shared)
{
    struct mc_event marks[MC_MAX_DEVICES][MC_KERNEL_QUEUES] = {0};
    unsigned running = 0;
    for (int m = 0; m < mc_device_count; m++) {
        running |= (unsigned)shared->is_done[m] << m;
        for (int queue = 0; shared->is_done[m] && queue < MC_KERNEL_QUEUES; queue++)
            marks[m][queue] = mc_mark_queue(&mc_devices[m], queue);
    }
    for (int m = 0; running; m = (m + 1) % mc_device_count) {
        if (running == 1U << m) {
            MC_DEVICE_DO(&mc_devices[m], wait);
        } else if (!(running >> m & 1) || !has_ended(&mc_devices[m], marks[m])) {
            sched_yield();
            continue;
        }
        shared->seconds[m] = mc_clock() - shared->seconds[m];
        running &= ~(1U << m);
    }
}

static void start_part(struct mc_shared *shared, const struct mc_portion *portion)
{
    struct mc_runs *runs = shared->runs;
    int m = portion->member;
    mc_current_loop = portion->launch.loop;
    shared->seconds[m] = mc_clock();
    shared->is_done[m] = mc_dispatch_job(portion->job, shared->arrays_overlap, &runs->functions[m],
                                         &runs->records[m]);
    if (shared->is_done[m] && runs->records[m])
        runs->records[m]->share = shared->fractions[m];
}

static void fetch_results(struct mc_shared *shared, const struct mc_portion *portion)
{
    double started_at = mc_clock();
    mc_fetch_shadows(portion);
    if (shared->has_worker)
        mc_prefetch_results(portion->job, shared->runs->state->prefetches);
    mc_flush_transfers(MC_TO_HOST);
    shared->seconds[portion->member] += mc_clock() - started_at;
}

static void drive_accelerators(struct mc_shared *shared)
{
    struct mc_division *division = &shared->division;
    mc_shared_writes = &division->written;
    MC_EACH_PORTION (portion, division)
        if (portion->job->device)
            start_part(shared, portion);
    mc_shared_writes = NULL;
    MC_EACH_PORTION (portion, division)
        if (!portion->job->device || shared->is_done[portion->member])
            mc_invalidate_other_copies(&portion->footprint, portion->job->device);
    if (shared->is_timed)
        time_parts(shared);
    MC_EACH_PORTION (portion, division)
        if (portion->job->device && shared->is_done[portion->member])
            fetch_results(shared, portion);
}

static void run_on_worker(void *argument)
{
    struct mc_shared *shared = argument;
    long before = mc_traffic.to_device_bytes + mc_traffic.to_host_bytes;
    mc_blame(MC_BY_LAUNCH);
    /* A loop inside the CPU's part may have been counted since, which must not age the tables. */
    MC_EACH_PORTION (portion, &shared->division)
        for (int a = 0; a < portion->launch.array_count; a++)
            if (portion->job->regions[a].table)
                portion->job->regions[a].table->last_use = mc_launch_number;
    drive_accelerators(shared);
    mc_charge_launch();
    shared->copied_bytes = mc_traffic.to_device_bytes + mc_traffic.to_host_bytes - before;
}

static void start(struct mc_shared *shared)
{
    struct mc_division *division = &shared->division;
    struct mc_sharing_state *state = shared->runs->state;
    shared->has_worker = !division->portions[division->portion_count - 1].job->device;
    MC_EACH_PORTION (portion, division) {
        shared->fractions[portion->member] =
            (double)mc_length(portion->counters) / (double)division->count;
        if (!portion->job->device)
            continue;
        /* Loading changes the process's state, which only the program's thread can put back. */
        mc_program_of(portion->job->device, portion->launch.loop->module);
        if (!shared->has_worker)
            continue;
        mc_observe_fetches(portion->job, state->prefetches, balance.calibrations);
        if (state->copying_launches == STEADY_LAUNCHES)
            shared->needs_relay |= !mc_pin_copied_arrays(portion->job, state->prefetches);
    }
    mc_prepare_division(division);
    is_under_way = true;
    if (shared->has_worker)
        mc_start_worker(run_on_worker, shared);
    else
        drive_accelerators(shared);
}

/* ---- The host's parts */

static void finish(struct mc_shared *shared)
{
    mc_merge_division(&shared->division);
    if (shared->is_timed)
        mc_report_parts(&balance, shared->fractions, shared->seconds);
    mc_free_division(&shared->division);
    mc_free(shared);
    is_under_way = false;
}

/* From the last, which is the CPU's own if it has one. The others are known once that has ended. */
static struct mc_portion *next_undone(struct mc_shared *shared)
{
    for (int p = shared->division.portion_count - 1; p >= 0; p--)
        if (!shared->is_done[shared->division.portions[p].member])
            return &shared->division.portions[p];
    return NULL;
}

/* The relay runs at the speed of its cores. A core does more for the loop by copying than by
 * computing, or else the CPU alone will win. */
static int threads_beside_worker(const struct mc_shared *shared)
{
    int threads = omp_get_max_threads();
    int spared = shared->needs_relay ? mc_count_lanes(MC_TO_DEVICE) : threads >= MANY_THREADS;
    return (int)mc_max(threads - spared, 1);
}

bool mc_next_host_part(struct mc_shared *shared, struct mc_host_part *part)
{
    if (shared->on_host) {
        mc_adopt_portion(&shared->division, shared->on_host);
        shared->is_done[shared->on_host->member] = true;
    }
    struct mc_portion *portion = shared->on_host = next_undone(shared);
    if (!portion) {
        finish(shared);
        return false;
    }
    *part = (struct mc_host_part){.level = shared->division.level,
                                  .threads = omp_get_max_threads(),
                                  .counters = portion->counters,
                                  .job = portion->job,
                                  .fraction = shared->fractions[portion->member]};
    if (portion->job->device) {
        mc_fetch_footprint(&portion->footprint, NULL);
        mc_flush_transfers(MC_TO_HOST);
        mc_invalidate_other_copies(&portion->footprint, NULL);
    } else {
        part->threads = threads_beside_worker(shared);
    }
    shared->host_started_at = mc_clock();
    return true;
}

void mc_host_part_ended(struct mc_shared *shared)
{
    shared->seconds[shared->on_host->member] = mc_clock() - shared->host_started_at;
    if (shared->on_host->job->device)
        return;
    mc_await_worker();
    int *streak = &shared->runs->state->copying_launches;
    double seconds = mc_clock() - shared->host_started_at;
    bool was_busy = (double)shared->copied_bytes >= BUSY_BYTES_PER_SECOND * seconds;
    *streak = was_busy ? (int)mc_min(*streak + 1, STEADY_LAUNCHES) : 0;
}

/* ---- The choice */

/* Returns whether the launch's parts are to be timed. */
static bool choose_shares(const struct mc_launch *launch, struct mc_sharing_state *state,
                          double *shares)
{
    static double previous[MC_MAX_DEVICES];
    bool is_timed = false;
    if (!mc_next_fixed_shares(shares)) {
        if (balance.members == 0) {
            balance.members = mc_member_count();
            balance.has_cpu = mc_cpu_was_chosen();
            balance.laps = (struct mc_laps){.read_clock = mc_clock, .wait = mc_wait_for_devices};
            mc_guess_shares(balance.guess);
        }
        long iterations = mc_iteration_count(launch->levels, launch->level_count);
        struct mc_launch_kind *kind = &state->kinds[(63 - __builtin_clzl(iterations)) / 2];
        is_timed = mc_balance_launch(&balance, kind, iterations, shares);
    }
    for (int m = 0; m < mc_member_count(); m++) {
        if (shares[m] != previous[m])
            mc_forget_results();
        previous[m] = shares[m];
    }
    if (launch->loop->placement == MC_ON_GPU && mc_cpu_was_chosen()) {
        shares[mc_device_count] = 0;
        if (!mc_normalise_shares(shares, mc_device_count))
            shares[0] = 1;
    }
    return is_timed;
}

static bool may_be_shared(struct mc_job *job)
{
    const struct mc_loop *loop = job->launch->loop;
    if (loop->prints)
        return mc_refuse(job, "it prints or asserts");
    if (loop->keeps_latest)
        return mc_refuse(job, "the last iteration to set a variable decides its value");
    return !(mc_other_threads_run() || is_under_way) || mc_refuse(job, "other threads are running");
}

static struct mc_shared *try_to_share(struct mc_job *job, const double *shares)
{
    struct mc_cut cut;
    if (!may_be_shared(job))
        return NULL;
    mc_cut_job(&cut, job, shares);
    if (cut.part_count < 2) {
        mc_refuse(job, "it has too few iterations");
        return NULL;
    }
    struct mc_shared *shared = mc_allocate(sizeof *shared);
    if (mc_divide_job(&shared->division, job, &cut))
        return shared;
    mc_free_division(&shared->division);
    mc_free(shared);
    return NULL;
}

struct mc_shared *mc_share_job(struct mc_job *job, bool arrays_overlap, struct mc_runs *runs)
{
    if (!runs->state)
        runs->state = mc_allocate(sizeof *runs->state +
                                  job->launch->array_count * sizeof(struct mc_prefetch));
    double shares[MC_MAX_DEVICES];
    bool is_timed = choose_shares(job->launch, runs->state, shares);
    int leader = mc_largest_share(shares, mc_member_count());
    bool is_mix = shares[leader] < 1;
    struct mc_shared *shared = is_mix ? try_to_share(job, shares) : NULL;
    if (is_mix && !shared)
        stpcpy(runs->state->unshared, job->reason);
    for (int m = 0; m < mc_member_count(); m++) {
        struct mc_record *record = mc_member_device(m) ? runs->records[m] : runs->on_host;
        if (record)
            record->share = 0;
    }
    if (shared) {
        shared->runs = runs;
        shared->arrays_overlap = arrays_overlap;
        shared->is_timed = is_timed;
        start(shared);
        return shared;
    }
    /* Rates from other loops are no reason to give the CPU all of this one. */
    if (is_mix && !mc_member_device(leader))
        leader = mc_largest_share(shares, mc_device_count);
    job->device = mc_member_device(leader);
    if (job->device && job->device != mc_devices)
        mc_find_tables(job); /* They were found once, so they will be again. */
    return NULL;
}

const char *mc_why_unshared(const struct mc_runs *runs)
{
    return runs->state && *runs->state->unshared ? runs->state->unshared : NULL;
}
