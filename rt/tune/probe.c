#include "rt/tune/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "rt/check/audit.h"
#include "rt/job/job.h"
#include "rt/launch/shape.h"
#include "rt/profile/profile.h"
#include "rt/session/session.h"
#include "rt/tune/choice.h"
#include "rt/tune/modules.h"
#include "rt/tune/protocol.h"

/* Another plan adds in another order, so floats may differ by this much with no question asked. Of
 * those that differ by more, the first few have their rounding errors worked out. */
enum { REORDERING_ULPS = 240, MOST_DOUBTS = 16 };

static struct {
    pid_t process; /* The one that the tuner started; 0 if it started none. */
    int socket;
    const char *module_prefix;
    pthread_mutex_t turn; /* It hears of one launch at a time. */
} tuner = {.turn = PTHREAD_MUTEX_INITIALIZER};

/* A launch at which the program stands still. */
struct stop {
    struct mc_launch *launch;
    mc_launcher *start;
    struct mc_audit *audit; /* From the first trial on. */
    struct mc_launch sending_all;
    bool reads_own_writes;
};

__attribute__((constructor(101))) static void find_tuner(void)
{
    const char *setting = getenv(MC_TUNER_VARIABLE);
    char *rest;
    if (!setting)
        return;
    tuner.socket = (int)strtol(setting, &rest, 10);
    if (*rest != ':' || fcntl(tuner.socket, F_SETFD, FD_CLOEXEC) != 0)
        return;
    tuner.process = getpid();
    tuner.module_prefix = rest + 1;
    mc_remove_variable(MC_TUNER_VARIABLE);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static void tell(const void *message, size_t size)
{
    if (TEMP_FAILURE_RETRY(send(tuner.socket, message, size, MSG_NOSIGNAL)) < 0)
        mc_fail("cannot reach the tuner: %s", strerror(errno));
}

static struct mc_order next_order(void)
{
    struct mc_order order;
    if (TEMP_FAILURE_RETRY(recv(tuner.socket, &order, sizeof order, 0)) != sizeof order)
        mc_fail("the tuner has gone");
    return order;
}

static void announce(const struct mc_launch *launch)
{
    struct mc_announcement news = {.probe_number = launch->loop->probe_number,
                                   .value_count = (int)mc_min(launch->value_count, MC_SAMPLED),
                                   .pointer_count = (int)mc_min(launch->array_count, MC_SAMPLED),
                                   .iterations =
                                       mc_iteration_count(launch->levels, launch->level_count)};
    for (int v = 0; v < news.value_count; v++)
        memcpy(&news.values[v], launch->values[v].bytes,
               mc_min((long)launch->values[v].size, sizeof *news.values));
    for (int a = 0; a < news.pointer_count; a++)
        news.pointers[a] = mc_address(launch->arrays[a].pointer);
    tell(&news, sizeof news);
}

/* ---- One launch, timed */

static double seconds_so_far(const struct mc_loop *loop)
{
    mc_lock();
    mc_read_timers();
    double seconds = mc_device_seconds(loop);
    mc_unlock();
    return seconds;
}

/* Returns what mc_launch does. */
static int run_timed(struct mc_launch *launch, mc_launcher *start, struct mc_answer *answer)
{
    double before = seconds_so_far(launch->loop);
    int threads = start(launch);
    *answer =
        (struct mc_answer){threads || !mc_has_accelerator() ? MC_ANSWER_UNFIT : MC_ANSWER_DONE,
                           .seconds = seconds_so_far(launch->loop) - before};
    if (answer->kind == MC_ANSWER_DONE) {
        answer->arrays_overlap = mc_tuning_trial.arrays_overlap;
        answer->units = mc_devices[0].limits.units;
        answer->is_gpu = mc_devices[0].model.is_gpu;
        snprintf(answer->model, sizeof answer->model, "%s", mc_devices[0].model.name);
    }
    return threads;
}

static struct mc_answer run_kernel(const struct stop *stop, struct mc_launch *launch,
                                   struct mc_order order)
{
    struct mc_answer answer = {.kind = MC_ANSWER_UNBUILT};
    void *program = mc_loaded_module(order.module);
    if (order.module && !program)
        return answer;
    if (order.kernel != MC_USUAL_KERNEL)
        mc_tuning_trial = (struct mc_tuning_trial){&launch->loop->kernels[order.kernel], program,
                                                   .has_run = false};
    if (run_timed(launch, stop->start, &answer))
        mc_host_finished(launch);
    if (mc_tuning_trial.kernel && !mc_tuning_trial.has_run)
        answer.kind = MC_ANSWER_UNFIT;
    mc_tuning_trial.kernel = NULL;
    return answer;
}

/* ---- Trials */

static bool is_read(const struct mc_job *job, struct mc_span span)
{
    const struct mc_launch *launch = job->launch;
    for (int i = 0; i < launch->access_count; i++) {
        const struct mc_access *access = &launch->accesses[i];
        if (access->flags & (MC_READ | MC_ATOMIC) &&
            (mc_array_is(job, access->array, MC_ARRAY_LINKED) ||
             mc_meet(job->touches[i].span, span)))
            return true;
    }
    return false;
}

/* An earlier launch may have left the right results, which would hide a kernel that skips some. So
 * what the loop only overwrites is spoilt, and a kernel that is checked is sent that too. */
static void spoil_outputs(struct stop *stop)
{
    const struct mc_launch *launch = stop->launch;
    MC_DECLARE_JOB(job, launch);
    mc_lock();
    mc_find_regions(&job);
    mc_unlock();

    struct mc_access *accesses = mc_allocate((launch->access_count + 1) * sizeof *accesses);
    for (int i = 0; i < launch->access_count; i++) {
        struct mc_span span = job.touches[i].span;
        accesses[i] = launch->accesses[i];
        if (!(accesses[i].flags & MC_WRITE))
            continue;
        if (mc_array_is(&job, accesses[i].array, MC_ARRAY_LINKED) || is_read(&job, span)) {
            stop->reads_own_writes = true;
        } else if (job.touches[i].is_solid && !mc_is_empty(span)) {
            mc_write(mc_pointer(span.low), mc_length(span));
            memset(mc_pointer(span.low), 0x7b, mc_length(span));
            accesses[i].flags |= MC_READ;
        }
    }
    stop->sending_all = *launch;
    stop->sending_all.accesses = accesses;
}

static void begin_trials(struct stop *stop)
{
    spoil_outputs(stop);
    struct mc_words reason = {0};
    stop->audit = mc_open_audit(stop->launch, &reason);
    if (!stop->audit)
        mc_fail("this loop cannot be tuned, since its results cannot be compared: %s", reason.text);
    stop->audit->more_ulps = REORDERING_ULPS;
    run_kernel(stop, stop->launch, (struct mc_order){.kernel = MC_USUAL_KERNEL});
    mc_keep_results(stop->audit);
}

static struct mc_answer obey(struct stop *stop, struct mc_order order)
{
    if (!stop->audit)
        begin_trials(stop);
    if (order.kind == MC_ORDER_LOAD) {
        mc_load_modules(mc_devices, tuner.module_prefix, order.module, order.count);
        return (struct mc_answer){.kind = MC_ANSWER_DONE};
    }
    if (order.kind == MC_ORDER_COMPARE)
        return (struct mc_answer){.kind = mc_results_agree(stop->audit, MOST_DOUBTS)
                                              ? MC_ANSWER_DONE
                                              : MC_ANSWER_DIFFERS};
    const bool is_afresh = order.kind == MC_ORDER_AFRESH;
    if (is_afresh || stop->reads_own_writes)
        mc_restore_inputs(stop->audit);
    return run_kernel(stop, is_afresh ? &stop->sending_all : stop->launch, order);
}

static void obey_until_go(struct mc_launch *launch, mc_launcher *start)
{
    struct stop stop = {.launch = launch, .start = start};
    for (struct mc_order order; (order = next_order()).kind != MC_ORDER_GO;) {
        const struct mc_answer answer = obey(&stop, order);
        tell(&answer, sizeof answer);
    }
    if (!stop.audit)
        return;
    mc_restore_inputs(stop.audit);
    mc_close_audit(stop.audit);
    mc_free((void *)stop.sending_all.accesses);
}

int mc_probe_launch(struct mc_launch *launch, mc_launcher *start)
{
    if (getpid() != tuner.process)
        return start(launch);
    int saved_errno = errno;
    pthread_mutex_lock(&tuner.turn);
    announce(launch);
    obey_until_go(launch, start);
    struct mc_answer answer;
    int threads = run_timed(launch, start, &answer);
    tell(&answer, sizeof answer);
    pthread_mutex_unlock(&tuner.turn);
    errno = saved_errno;
    return threads;
}
