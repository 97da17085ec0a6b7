/* mc_launch and mc_host_finished (rt/mc_rt.h): decide whether a loop runs on devices, on the CPU's
 * threads or serially, and record why. A loop runs in parallel only if this launch's own pointers
 * and sizes leave its iterations independent. */
#include <omp.h>
#include <string.h>

#include "rt/check/check.h"
#include "rt/data/capacity.h"
#include "rt/data/mirror.h"
#include "rt/data/residency.h"
#include "rt/job/overlap.h"
#include "rt/job/table.h"
#include "rt/keep/holds.h"
#include "rt/launch/cost.h"
#include "rt/launch/dispatch.h"
#include "rt/launch/shape.h"
#include "rt/process/process.h"
#include "rt/profile/causes.h"
#include "rt/profile/trace.h"
#include "rt/session/session.h"
#include "rt/share/members.h"
#include "rt/share/share.h"
#include "rt/tune/choice.h"
#include "rt/tune/probe.h"

struct loop_state {
    struct mc_runs runs;
    struct mc_verdicts verdicts;
    double lost; /* See rt/launch/cost.h. */
    bool has_noted;
};

/* What mc_host_finished needs, in the launch's own state. */
struct host_run {
    struct mc_record *record;
    double start;
    struct mc_shared *shared; /* Or null: the launch of which this is a part. */
};

_Static_assert(sizeof(struct host_run) <= sizeof((struct mc_launch){0}.state), "it must fit");

/* How many loops this thread is running on the host. Their bodies have no guards. */
static __thread int host_depth;

static bool is_nested(void)
{
    return host_depth > 0 || omp_in_parallel();
}

static bool wants_device(const struct mc_launch *launch)
{
    return mc_has_accelerator() && !launch->declined && launch->loop->placement != MC_ON_CPU &&
           launch->loop->module;
}

static void note_once(const struct mc_loop *loop, const char *how, const char *reason)
{
    struct loop_state *state = loop->state;
    if (!state->has_noted)
        mc_note("this loop runs %s: %s", how, reason);
    state->has_noted = true;
}

static void check_device(const struct mc_launch *launch)
{
    const struct mc_loop *loop = launch->loop;
    MC_EACH_DEVICE (device)
        if (wants_device(launch) && mc_device_is_requested() && !device->ops->code_in(loop->module))
            mc_fail("MC_DEVICE asks for %s, but this file was built without it; add it to --target",
                    device->ops->name);
    if (loop->placement == MC_ON_GPU && !launch->declined && !mc_has_accelerator() &&
        !mc_device_is_requested() && !mc_why_device_is_gone())
        mc_fail("this loop needs a GPU, and there is none for the targets that it was built for; "
                "MC_DEVICE=cpu runs it on the CPU");
    for (int axis = 0; axis < 3; axis++)
        if (launch->block[axis] < 0)
            mc_fail("the block clause gives %ld threads; it must give at least 1",
                    launch->block[axis]);
}

/* Why a loop that could run in parallel is not for the chosen device; null if that is the CPU. */
static const char *reason_by_design(const struct mc_loop *loop, bool is_too_small)
{
    if (is_too_small)
        return "it is too small to pay for a launch and its copies";
    if (mc_cpu_was_chosen() && !mc_has_accelerator())
        return NULL;
    if (loop->placement == MC_ON_CPU)
        return "device(cpu)";
    return loop->host_reason ? loop->host_reason : mc_why_device_is_gone();
}

static void explain_order(struct mc_job *job, struct mc_verdict verdict)
{
    const struct mc_array *first = &job->launch->arrays[verdict.first];
    const struct mc_array *second = &job->launch->arrays[verdict.second];
    bool is_proved = verdict.conflict == MC_ACROSS_ITERATIONS;
    if ((first->flags | second->flags) & MC_ARRAY_WATCHED)
        mc_refuse(job, "writing '%s' may change '%s'", first->name, second->name);
    else if (first == second)
        mc_refuse(job, "its iterations %s on each other through '%s'",
                  is_proved ? "depend" : "may depend", first->name);
    else if (is_proved)
        mc_refuse(job, "'%s' and '%s' overlap so that its iterations depend on each other",
                  first->name, second->name);
    else
        mc_refuse(job, "'%s' and '%s' may overlap: if they do not, give their extents with map",
                  first->name, second->name);
}

/* Whether this launch's values make its iterations meet, so that it must keep their order. */
static bool is_unfit_for_threads(const struct mc_launch *launch)
{
    const struct mc_replay *replay = launch->loop->replay;
    return launch->unfit && replay && replay->flags & MC_MEETS_IF_UNFIT;
}

/* An empty launch has no job. */
static int run_on_host(struct mc_launch *launch, const struct mc_job *job, int threads,
                       const char *reason)
{
    if (is_unfit_for_threads(launch))
        threads = 1;
    struct loop_state *state = launch->loop->state;
    struct host_run run = {
        .record = mc_count_launch(&state->runs.on_host, launch->loop, mc_cpu_ops.name, reason)};
    if (run.record)
        run.record->grid[0] = threads;
    if (job)
        mc_count_job(run.record, job);
    if (run.record || mc_is_tracing())
        run.start = mc_clock();
    memcpy(launch->state, &run, sizeof run);
    host_depth++;
    return threads;
}

static int run_serially(struct mc_launch *launch, const struct mc_job *job, const char *reason)
{
    if (wants_device(launch) && launch->loop->placement == MC_ON_GPU)
        note_once(launch->loop, "serially on the CPU", reason);
    mc_claim_job(job);
    return run_on_host(launch, job, 1, reason);
}

static bool has_code(struct mc_job *job)
{
    if (job->launch->unfit)
        return mc_refuse(job, "%s", job->launch->unfit);
    return job->device->ops->code_in(job->launch->loop->module) ||
           mc_refuse(job, "its file was built without %s", job->device->ops->name);
}

/* The job cannot run on the device that it was meant for. */
static void fall_back(const struct mc_job *job)
{
    if (job->launch->loop->placement == MC_ON_GPU)
        mc_fail("this loop cannot run on the GPU: %s", job->reason);
    note_once(job->launch->loop,
              is_unfit_for_threads(job->launch) ? "serially on the CPU" : "on the CPU",
              job->reason);
}

/* Whether a launch that a device could run is better off where its data is. */
static bool stays_on_host(const struct mc_job *job, bool is_empty)
{
    const struct mc_launch *launch = job->launch;
    const struct mc_loop *loop = launch->loop;
    if (!mc_is_small(launch) || loop->kernel_count == 0 || loop->placement == MC_ON_CPU ||
        mc_cpu_was_chosen() || mc_why_device_is_gone() || mc_is_checking)
        return false;
    if (is_empty)
        return !mc_has_accelerator();
    return launch->declined || is_nested() ||
           !mc_pays_for_device(job, &((struct loop_state *)loop->state)->lost);
}

/* Returns 0 when the host has no more parts to run, and the launch has ended. */
static int run_host_part(struct mc_launch *launch, struct mc_shared *shared)
{
    struct mc_host_part part;
    if (!mc_next_host_part(shared, &part))
        return 0;
    if (part.job->device)
        fall_back(part.job);
    launch->shared_level = part.level;
    launch->share = (struct mc_share){part.counters.low, mc_length(part.counters)};
    int threads =
        run_on_host(launch, part.job, part.threads, part.job->device ? part.job->reason : NULL);
    struct host_run run;
    memcpy(&run, launch->state, sizeof run);
    run.shared = shared;
    memcpy(launch->state, &run, sizeof run);
    if (run.record)
        run.record->share = part.fraction;
    return threads;
}

/* For a job whose iterations are independent, and whose extents are known. */
static int run_on_devices(struct mc_launch *launch, struct mc_job *job, bool arrays_overlap)
{
    struct mc_runs *runs = &((struct loop_state *)launch->loop->state)->runs;
    bool has_kernels = has_code(job);
    struct mc_shared *shared =
        has_kernels && mc_member_count() > 1 ? mc_share_job(job, arrays_overlap, runs) : NULL;
    if (shared)
        return run_host_part(launch, shared);
    if (job->device) {
        int number = mc_device_number(job->device);
        if (has_kernels && mc_dispatch_job(job, arrays_overlap, &runs->functions[number],
                                           &runs->records[number])) {
            if (runs->records[number])
                runs->records[number]->unshared = mc_why_unshared(runs);
            return 0;
        }
        fall_back(job);
    }
    mc_claim_job(job);
    int threads = mc_is_small(launch) && mc_is_tiny(launch) ? 1 : omp_get_max_threads();
    return run_on_host(launch, job, threads, job->device ? job->reason : NULL);
}

static int run_job(struct mc_launch *launch, struct mc_job *job, bool stays)
{
    const struct mc_loop *loop = launch->loop;
    struct loop_state *state = loop->state;
    if (launch->declined)
        return run_serially(launch, job, "if");
    if (launch->odd_start)
        return run_serially(launch, job, launch->odd_start);
    if (is_nested())
        return run_serially(launch, job, "it is inside another parallel loop or region");
    if (mc_is_forked())
        return run_serially(launch, job, mc_why_device_is_gone());

    if ((stays || !wants_device(launch)) && mc_is_small(launch) && mc_is_tiny(launch))
        return run_serially(launch, job, reason_by_design(loop, stays));

    bool tries_device = !stays && wants_device(launch) && !mc_why_device_is_gone();
    bool is_bounded = !(tries_device || mc_has_linked_arrays(launch)) ||
                      (mc_bound_regions(job) && mc_find_tables(job));
    if (tries_device && !is_bounded)
        fall_back(job);
    if (!is_bounded && mc_has_linked_arrays(launch))
        return run_serially(launch, job, job->reason); /* Its rows could overlap anything. */

    struct mc_verdict verdict = mc_judge_overlap(job, &state->verdicts);
    if (verdict.conflict >= MC_UNDECIDED) {
        if (is_bounded)
            explain_order(job, verdict);
        if (tries_device && verdict.conflict == MC_UNDECIDED)
            note_once(loop, "serially on the CPU", job->reason);
        return run_serially(launch, job, job->reason);
    }
    job->is_in_place = verdict.conflict == MC_IN_PLACE;
    if (tries_device && is_bounded)
        return run_on_devices(launch, job, verdict.conflict != MC_APART);
    mc_claim_job(job);
    return run_on_host(launch, job, omp_get_max_threads(),
                       tries_device ? job->reason : reason_by_design(loop, stays));
}

/* It touches nothing, so the pointers need not be valid. */
static int run_empty(struct mc_launch *launch, bool stays)
{
    struct loop_state *state = launch->loop->state;
    if (!wants_device(launch))
        return run_on_host(launch, NULL, 1,
                           launch->declined ? "if" : reason_by_design(launch->loop, stays));
    struct mc_record *record =
        mc_count_launch(&state->runs.records[0], launch->loop, mc_name_of(mc_devices), NULL);
    if (record) {
        record->kernel = NULL;
        for (int axis = 0; axis < 3; axis++) {
            record->grid[axis] = axis > 0;
            record->block[axis] = 1;
        }
    }
    return 0;
}

static int start(struct mc_launch *launch)
{
    MC_DECLARE_JOB(job, launch);

    mc_lock();
    mc_follow_others();
    mc_launch_number++;
    mc_blame(MC_BY_LAUNCH);
    mc_current_loop = launch->loop;
    mc_memory_cap(); /* A bad value is an error wherever the loop runs. */
    if (!launch->loop->state)
        launch->loop->state = mc_allocate(sizeof(struct loop_state));
    bool is_empty = mc_iteration_count(launch->levels, launch->level_count) == 0;
    if (!is_empty)
        mc_find_regions(&job);
    bool stays = stays_on_host(&job, is_empty);
    if (!stays && !mc_why_device_is_gone())
        mc_choose_device(launch->loop);
    job.device = mc_has_accelerator() ? mc_devices : NULL;
    mc_loop_started();
    check_device(launch);
    if (launch->loop->tuning_count && !stays && !is_empty)
        mc_consult_tunings(launch);
    int threads = is_empty ? run_empty(launch, stays) : run_job(launch, &job, stays);
    mc_flush_transfers(MC_TO_HOST);
    mc_charge_launch();
    mc_settle_and_unlock();
    if (mc_is_checking && threads == 0)
        mc_end_check(launch, mc_device_name());
    else if (mc_is_checking)
        mc_note_team(threads);
    return threads;
}

int mc_launch(struct mc_launch *launch)
{
    if (launch->loop->probe_number && !is_nested())
        return mc_probe_launch(launch, start);
    if (!mc_is_checking || is_nested() || !mc_begin_check(launch))
        return start(launch);
    host_depth++;
    return 1;
}

/* Returns the threads for the host's next part of the launch, or 0. */
static int end_host_run(struct mc_launch *launch, struct host_run run)
{
    if (!run.record && !run.shared && !mc_is_tracing())
        return 0;
    double end = mc_clock();
    if (run.shared)
        mc_host_part_ended(run.shared);
    mc_lock();
    if (run.record)
        run.record->seconds += end - run.start;
    if (!is_nested())
        mc_trace_host_loop(launch->loop, run.start, end);
    int threads = run.shared ? run_host_part(launch, run.shared) : 0;
    mc_settle_and_unlock();
    return threads;
}

int mc_host_finished(struct mc_launch *launch)
{
    host_depth--;
    if (mc_is_checking && mc_was_serial_run(launch))
        return start(launch);
    struct host_run run;
    memcpy(&run, launch->state, sizeof run);
    int threads = end_host_run(launch, run);
    if (mc_is_checking && threads == 0)
        mc_end_check(launch, run.shared ? mc_device_name() : "the CPU's threads");
    else if (mc_is_checking)
        mc_note_team(threads);
    return threads;
}
