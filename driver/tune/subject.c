#include "driver/tune/subject.h"

#include "driver/build.h"
#include "driver/files.h"
#include "driver/nvcc.h"
#include "driver/subprocess.h"
#include "driver/tune/clock.h"
#include "driver/words.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHOWN_ERROR_BYTES = 2000 };

/* How often a wait looks whether the program has ended: usually, and once it has closed its socket.
 */
enum { USUAL_POLL_MILLISECONDS = 200, ENDING_POLL_MILLISECONDS = 5 };

static const char MODULE_PREFIX[] = "module-", ERROR_LOG[] = "errors";

const char *module_path(const struct job *job, int number)
{
    return job_scratch(job, arena_format(job->arena, "%s%d", MODULE_PREFIX, number));
}

static const char *default_device(const struct job *job)
{
    const unsigned targets = targets_of(job);
    if (!(targets & TARGET_OPENCL))
        return targets & TARGET_CUDA ? "cuda" : "cpu";
    return (targets & TARGET_CUDA) && present_architectures(job->arena).count ? "cuda" : "opencl";
}

bool prepare_subject(struct subject *subject, struct job *job)
{
    struct arena *arena = job->arena;
    const char *device = getenv("MC_DEVICE");
    if (!device || !*device)
        device = default_device(job);
    const char *name = path_stem(arena, job->options->inputs.items[0].path);
    *subject = (struct subject){.job = job,
                                .backend = arena_strndup(arena, device, strcspn(device, ":")),
                                .device = device,
                                .program = job_scratch(job, arena_format(arena, "%s.probe", name)),
                                .input.seen.arena = arena};
    subject->is_cuda = MATCHES(subject->backend, "cuda");
    if (MATCHES(subject->backend, "cuda", "opencl") && !strchr(device, '+'))
        return true;
    JOB_ERROR(job, "'%s' cannot be tuned for: set MC_DEVICE to one cuda or opencl device", device);
    return false;
}

bool build_subject(struct subject *subject)
{
    struct job *job = subject->job;
    const struct options *asked = job->options;
    struct options options = *asked;
    const struct tuning tuning = {.probe = &subject->probe};
    options.goal = GOAL_LINK;
    options.output = subject->program;
    options.targets = subject->is_cuda ? TARGET_CUDA : TARGET_OPENCL;
    options.kernel.tuning = &tuning;
    if (subject->probe.loops.count) { /* The first build has given every message. */
        options.explain = false;
        PUSH_WORDS(job->arena, &options.flags, "-w");
        job->diag->hide_warnings = true;
    }
    subject->probe.loops.count = 0;
    job->options = &options;
    const bool is_built = build(job) && job_keep_outputs(job);
    job->options = asked;
    return is_built;
}

bool start_subject(struct subject *subject)
{
    struct job *job = subject->job;
    struct arena *arena = job->arena;
    int ends[2];
    struct tool tool = {.input = open_replay(&subject->input),
                        .output = "/dev/null",
                        .errors = job_scratch(job, ERROR_LOG)};
    if (!tool.input || socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0)
        return report_errno(job->diag, "run", subject->program);
    subject->socket = ends[0];
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    PUSH_WORDS(arena, &tool.command, subject->program);
    push_list(arena, &tool.command, job->options->tune.arguments);
    /* The profile makes the device keep times. Candidates would only clutter the cache. */
    PUSH_WORDS(
        arena, &tool.settings, "MC_PROFILE=/dev/null", "MC_CHECK=", "MC_TRACE=", "MC_CACHE=0",
        arena_format(arena, "MC_DEVICE=%s", subject->device),
        arena_format(arena, MC_TUNER_VARIABLE "=%d:%s", ends[1], job_scratch(job, MODULE_PREFIX)));
    subject->process = start_tool(job, &tool);
    subject->launches = 0;
    close(ends[1]);
    return subject->process;
}

void stop_subject(struct subject *subject)
{
    if (!subject->process)
        return;
    subject->status = stop_tool(subject->job, subject->process);
    subject->process = 0;
    close(subject->socket);
    close_replay(&subject->input);
}

/* A program that has closed its end may still be running; a child of one that has ended may still
 * hold it open. So only the process itself says when it is over. */
static enum response receive(struct subject *subject, void *message, size_t size, double deadline)
{
    bool is_closed = false;
    for (;;) {
        const bool has_ended = tool_has_ended(subject->process);
        const double left = deadline - seconds_now();
        const double longest = has_ended   ? 0
                               : is_closed ? ENDING_POLL_MILLISECONDS
                                           : USUAL_POLL_MILLISECONDS;
        struct pollfd waits[] = {{is_closed ? -1 : subject->socket, POLLIN, 0},
                                 replay_waits_for(&subject->input)};
        const bool is_ready =
            poll(waits, COUNT_OF(waits), (int)fmax(fmin(left * 1e3, longest), 0)) > 0;
        if (is_interrupted())
            return RESPONSE_INTERRUPTED;
        if (is_ready && waits[0].revents &&
            recv(subject->socket, message, size, 0) == (ssize_t)size)
            return RESPONSE_GIVEN;
        is_closed |= is_ready && waits[0].revents;
        if (has_ended || left <= 0)
            return has_ended ? RESPONSE_ENDED : RESPONSE_LATE;
        if (is_ready && waits[1].revents)
            advance_replay(&subject->input);
    }
}

static enum response stop_unless_given(struct subject *subject, enum response response)
{
    if (response != RESPONSE_GIVEN)
        stop_subject(subject);
    return response;
}

enum response await_launch(struct subject *subject, double deadline)
{
    subject->launches++;
    return stop_unless_given(subject,
                             receive(subject, &subject->launch, sizeof subject->launch, deadline));
}

enum response give_order(struct subject *subject, struct mc_order order, double deadline,
                         struct mc_answer *answer)
{
    /* A failure needs no test here: if the program has gone, no answer comes. */
    send(subject->socket, &order, sizeof order, MSG_NOSIGNAL);
    return stop_unless_given(subject, receive(subject, answer, sizeof *answer, deadline));
}

void report_ending(const struct subject *subject)
{
    const struct job *job = subject->job;
    const struct source *log = source_read(job->arena, job_scratch(job, ERROR_LOG));
    if (log->text)
        fputs(log->text + (log->length > SHOWN_ERROR_BYTES ? log->length - SHOWN_ERROR_BYTES : 0),
              stderr);
    if (WIFSIGNALED(subject->status))
        JOB_ERROR(job, "the program was ended by a signal: %s",
                  strsignal(WTERMSIG(subject->status)));
    else
        JOB_ERROR(job, "the program ended with status %d; its arguments follow '--'",
                  WEXITSTATUS(subject->status));
}
