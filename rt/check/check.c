#include "rt/check/check.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>

#include "rt/check/audit.h"
#include "rt/launch/shape.h"

bool mc_is_checking;

static atomic_long checked_launches, unchecked_launches, excused_values;
static MC_LIST(const struct mc_loop *) unchecked_loops;

/* The launch that this thread is checking. Those inside it are part of it. */
static __thread struct mc_audit *audit;
static __thread bool is_in_serial_run;

void mc_start_checking(void)
{
    mc_is_checking = mc_is_switched_on("MC_CHECK", false);
}

static void pass_over(const struct mc_loop *loop, const char *reason)
{
    unchecked_launches++;
    mc_lock();
    bool is_new = true;
    for (long i = 0; i < unchecked_loops.count; i++)
        is_new &= unchecked_loops.items[i] != loop;
    if (is_new) {
        MC_PUSH(unchecked_loops, loop);
        mc_current_loop = loop;
        mc_note("MC_CHECK cannot follow this loop: %s", reason);
    }
    mc_unlock();
}

static bool begin(const struct mc_launch *launch)
{
    struct mc_words reason = {0};
    audit = mc_open_audit(launch, &reason);
    if (!audit) {
        pass_over(launch->loop, reason.text);
        return false;
    }
    /* A run that prints cannot be taken back, nor can one whose data other threads share. */
    const struct mc_survey *survey = &audit->survey;
    const bool can_undo = !(survey->replay->flags & MC_PRINTS) && !survey->has_other_writers;
    if (!survey->is_proved || !can_undo)
        mc_search_for_faults(audit);
    if (survey->keeps_order) {
        checked_launches++;
        mc_close_audit(audit);
        audit = NULL;
    } else if (!can_undo) {
        mc_keep_interpreted_results(audit);
    }
    return audit && can_undo;
}

bool mc_begin_check(const struct mc_launch *launch)
{
    if (mc_iteration_count(launch->levels, launch->level_count) == 0)
        return false;
    const int saved_errno = errno;
    is_in_serial_run = begin(launch);
    errno = saved_errno;
    return is_in_serial_run;
}

bool mc_was_serial_run(const struct mc_launch *launch)
{
    if (!is_in_serial_run || audit->survey.launch != launch)
        return false;
    const int saved_errno = errno;
    is_in_serial_run = false;
    mc_keep_results(audit);
    mc_restore_inputs(audit);
    errno = saved_errno;
    return true;
}

void mc_note_team(long threads)
{
    if (!audit || is_in_serial_run)
        return;
    audit->fewest_threads = audit->teams++ ? mc_min(audit->fewest_threads, threads) : threads;
}

static _Noreturn void report_difference(const struct mc_loop *loop, const char *device)
{
    struct mc_words bound = {0};
    if (audit->allowed > 0)
        mc_say(&bound, "; rounding explains a difference of %.1e at most", audit->allowed);
    mc_current_loop = loop;
    mc_fail("after this loop, %s is %s on %s, but %s in the serial run%s", audit->element.text,
            audit->actual.text, device, audit->expected.text, bound.text);
}

void mc_end_check(const struct mc_launch *launch, const char *device)
{
    if (!audit || audit->survey.launch != launch)
        return;
    const int saved_errno = errno;
    mc_begin_loose_reads();
    if (!mc_results_agree(audit, LONG_MAX))
        report_difference(launch->loop, device);
    mc_end_loose_reads();
    checked_launches++;
    excused_values += audit->excused_count;
    mc_close_audit(audit);
    audit = NULL;
    errno = saved_errno;
}

static const char *launches(long count)
{
    return count == 1 ? "launch" : "launches";
}

void mc_sum_up_checks(void)
{
    if (!mc_is_checking)
        return;
    const long checked = checked_launches, unchecked = unchecked_launches, excused = excused_values;
    fflush(stdout);
    fprintf(stderr, "MC_CHECK: %ld %s passed", checked, launches(checked));
    if (unchecked > 0)
        fprintf(stderr, "; %ld %s could not be checked", unchecked, launches(unchecked));
    if (excused > 0)
        fprintf(stderr,
                "; not compared: %ld of the values, which rounding or the order of atomic "
                "updates decides",
                excused);
    fputc('\n', stderr);
}
