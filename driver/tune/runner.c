#include "driver/tune/runner.h"

#include "driver/tune/clock.h"

#include <math.h>

/* Launches are repeated until they have taken this long on the device, or by the wall clock. A
 * kernel that is clearly slower than the best may stop before FEWEST_REPEATS. */
static const double ENOUGH_KERNEL_SECONDS = 0.002, ENOUGH_WALL_SECONDS = 0.05;
static const double CLEARLY_SLOWER = 1.3;
enum { FEWEST_REPEATS = 3, MOST_REPEATS = 25 };

static const double SHORTEST_TIME = 1e-9; /* Times are divided by one another, so none may be 0. */
static const double LOAD_SECONDS = 300;   /* For the driver to compile a wave of modules. */

/* A launch hangs if it takes this many times as long as the default's, and these seconds more, in
 * which a driver may compile it. */
static const double HANG_FACTOR = 50, HANG_SECONDS = 15;

bool runner_is_halted(const struct runner *runner)
{
    return runner->has_failed || is_interrupted();
}

static const struct probed_loop *loop_of(const struct runner *runner)
{
    return &runner->subject->probe.loops.items[runner->spot->site.loop];
}

/* Lets the program run to the first launch of the spot from that number on. */
static enum response run_to_spot(struct runner *runner, int64_t number)
{
    struct subject *subject = runner->subject;
    struct mc_answer answer;
    enum response response = RESPONSE_GIVEN;
    if (!subject->process) {
        runner->loaded.count = 0;
        runner->has_failed = !start_subject(subject);
        response = runner->has_failed ? RESPONSE_ENDED : await_launch(subject, INFINITY);
    }
    while (response == RESPONSE_GIVEN &&
           (subject->launches < number || !is_launch_of(runner->spot, &subject->launch))) {
        response = give_order(subject, (struct mc_order){.kind = MC_ORDER_GO}, INFINITY, &answer);
        if (response == RESPONSE_GIVEN)
            response = await_launch(subject, INFINITY);
    }
    return response;
}

/* Brings the program to the spot, unless it is there. The usual kernel then runs once, which opens
 * the device and makes the results to compare with. */
static bool reach_spot(struct runner *runner)
{
    struct subject *subject = runner->subject;
    if (runner_is_halted(runner) || (runner->is_at_spot && subject->process))
        return !runner_is_halted(runner);
    enum response response = run_to_spot(runner, runner->spot->launch_number);
    if (response == RESPONSE_ENDED && !runner->has_failed) /* Its runs may not all be alike. */
        response = run_to_spot(runner, runner->spot->launch_number = 0);
    const double start = seconds_now();
    struct mc_answer answer;
    if (response == RESPONSE_GIVEN)
        response =
            give_order(subject, (struct mc_order){.kind = MC_ORDER_TIME, .kernel = MC_USUAL_KERNEL},
                       INFINITY, &answer);
    runner->is_at_spot = response == RESPONSE_GIVEN;
    if (runner->is_at_spot)
        runner->hang_seconds =
            HANG_SECONDS + 2 * (seconds_now() - start) + HANG_FACTOR * answer.seconds;
    if (response != RESPONSE_ENDED || runner->has_failed)
        return runner->is_at_spot;
    runner->has_failed = true;
    if (subject->status)
        report_ending(subject);
    else
        diag_error(subject->job->diag, loop_of(runner)->compiled->loop->loc,
                   "the program did not reach this loop when it was run again");
    return false;
}

void move_runner(struct runner *runner, struct hot_spot *spot)
{
    runner->spot = spot;
    runner->is_at_spot = false;
    reach_spot(runner);
}

/* ---- Modules */

static bool is_loaded(const struct runner *runner, int module)
{
    VEC_EACH (loaded, runner->loaded)
        if (*loaded == module)
            return true;
    return !module;
}

static bool load(struct runner *runner, int first, int count)
{
    struct mc_answer answer;
    const struct mc_order order = {.kind = MC_ORDER_LOAD, .module = first, .count = count};
    if (!reach_spot(runner) ||
        give_order(runner->subject, order, seconds_now() + LOAD_SECONDS, &answer) != RESPONSE_GIVEN)
        return false;
    for (int module = first; module < first + count; module++)
        VEC_PUSH(runner->subject->job->arena, runner->loaded, module);
    return true;
}

void compile_trial_kernels(struct runner *runner, struct trial_kernel **kernels, int count)
{
    struct arena *arena = runner->subject->job->arena;
    const int module_count = count < runner->width ? count : runner->width;
    if (!count)
        return;
    struct module *modules = NEW_ARRAY(arena, struct module, module_count);
    for (int at = 0; at < count; at++)
        VEC_PUSH(arena, modules[at % module_count].kernels, kernels[at]->kernel);
    runner->has_failed |=
        !make_modules(runner->maker, loop_of(runner)->compiled, modules, module_count);
    for (int at = 0; at < count && !runner_is_halted(runner); at++)
        kernels[at]->module = modules[at % module_count].number;
    load(runner, modules[0].number, module_count);
}

/* ---- Launches */

static enum outcome launch_once(struct runner *runner, const struct trial_kernel *kernel,
                                enum mc_order_kind kind, double *seconds)
{
    static const enum outcome outcomes[] = {[MC_ANSWER_DONE] = OUTCOME_OK,
                                            [MC_ANSWER_UNBUILT] = OUTCOME_UNBUILT,
                                            [MC_ANSWER_UNFIT] = OUTCOME_UNFIT};
    if (!reach_spot(runner) ||
        (!is_loaded(runner, kernel->module) && !load(runner, kernel->module, 1)))
        return OUTCOME_UNBUILT;
    struct mc_answer answer;
    const struct mc_order order = {kind, kernel->kernel, kernel->module, 0};
    const enum response response =
        give_order(runner->subject, order, seconds_now() + runner->hang_seconds, &answer);
    if (response != RESPONSE_GIVEN)
        return response == RESPONSE_LATE ? OUTCOME_HUNG : OUTCOME_CRASHED;
    *seconds = fmax(answer.seconds, SHORTEST_TIME);
    return outcomes[answer.kind];
}

enum outcome check_trial_kernel(struct runner *runner, struct trial_kernel *kernel, double *seconds)
{
    enum outcome outcome = launch_once(runner, kernel, MC_ORDER_AFRESH, seconds);
    if (outcome == OUTCOME_UNBUILT && !runner_is_halted(runner)) {
        compile_trial_kernels(runner, &kernel, 1); /* The fault may be another's in its module. */
        outcome = launch_once(runner, kernel, MC_ORDER_AFRESH, seconds);
    }
    if (outcome != OUTCOME_OK)
        return outcome;
    struct mc_answer answer;
    if (give_order(runner->subject, (struct mc_order){.kind = MC_ORDER_COMPARE}, INFINITY,
                   &answer) != RESPONSE_GIVEN)
        return OUTCOME_CRASHED;
    if (answer.kind == MC_ANSWER_DONE)
        return OUTCOME_OK;
    stop_subject(runner->subject); /* It may have written anywhere, and no other may be blamed. */
    return OUTCOME_DIFFERS;
}

enum outcome time_trial_kernel(struct runner *runner, struct trial_kernel *kernel, double to_beat,
                               double *seconds)
{
    const double start = seconds_now();
    double times[MOST_REPEATS], total = 0, least = INFINITY;
    int count = 0;
    for (bool is_enough = false; !is_enough && count < MOST_REPEATS;) {
        const enum outcome outcome = launch_once(runner, kernel, MC_ORDER_TIME, &times[count]);
        if (outcome != OUTCOME_OK)
            return outcome;
        total += times[count];
        least = fmin(least, times[count++]);
        is_enough =
            (total >= ENOUGH_KERNEL_SECONDS || seconds_now() - start >= ENOUGH_WALL_SECONDS) &&
            (count >= FEWEST_REPEATS || least > CLEARLY_SLOWER * to_beat);
    }
    *seconds = median_of(times, count);
    return OUTCOME_OK;
}
