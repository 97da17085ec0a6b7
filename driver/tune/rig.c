#include "driver/tune/rig.h"

#include "driver/tune/clock.h"

#include <math.h>
#include <stdlib.h>

/* Launches are repeated until their times add up to this, or making them has taken the second. */
static const double ENOUGH_KERNEL_SECONDS = 0.002, ENOUGH_WALL_SECONDS = 0.05;
static const double CLEARLY_SLOWER = 1.3, SHORTEST_TIME = 1e-9;
enum { FEWEST_REPEATS = 3, MOST_REPEATS = 25 };

/* A launch hangs if it takes this many times as long as the default's, and these seconds more, in
 * which a driver may compile it. */
static const double HANG_FACTOR = 50, HANG_SECONDS = 15, LOAD_SECONDS = 300;

bool rig_is_halted(const struct rig *rig)
{
    return rig->has_failed || is_interrupted();
}

static const struct probed_loop *loop_of(const struct rig *rig)
{
    return &rig->subject->probe.loops.items[rig->spot->site.loop];
}

/* Lets the program run to the first launch of the spot from that number on. */
static enum response run_to_spot(struct rig *rig, int64_t number)
{
    struct subject *subject = rig->subject;
    struct mc_answer answer;
    enum response response = RESPONSE_GIVEN;
    if (!subject->process) {
        rig->loaded.count = 0;
        rig->has_failed = !start_subject(subject);
        response = rig->has_failed ? RESPONSE_ENDED : await_launch(subject, INFINITY);
    }
    while (response == RESPONSE_GIVEN &&
           (subject->launches < number || !is_launch_of(rig->spot, &subject->launch))) {
        response = give_order(subject, (struct mc_order){.kind = MC_ORDER_GO}, INFINITY, &answer);
        if (response == RESPONSE_GIVEN)
            response = await_launch(subject, INFINITY);
    }
    return response;
}

/* The usual kernel runs first, which also opens the device and makes the results to compare with.
 */
static bool reach_spot(struct rig *rig)
{
    struct subject *subject = rig->subject;
    if (rig_is_halted(rig) || (rig->is_at_spot && subject->process))
        return !rig_is_halted(rig);
    enum response response = run_to_spot(rig, rig->spot->launch_number);
    if (response == RESPONSE_ENDED && !rig->has_failed) /* Its runs may not all be alike. */
        response = run_to_spot(rig, rig->spot->launch_number = 0);
    const double start = seconds_now();
    struct mc_answer answer;
    if (response == RESPONSE_GIVEN)
        response =
            give_order(subject, (struct mc_order){.kind = MC_ORDER_TIME, .kernel = MC_USUAL_KERNEL},
                       INFINITY, &answer);
    rig->is_at_spot = response == RESPONSE_GIVEN;
    if (rig->is_at_spot)
        rig->patience = HANG_SECONDS + 2 * (seconds_now() - start) + HANG_FACTOR * answer.seconds;
    if (response != RESPONSE_ENDED || rig->has_failed)
        return rig->is_at_spot;
    rig->has_failed = true;
    if (subject->status)
        report_ending(subject);
    else
        diag_error(subject->job->diag, loop_of(rig)->compiled->loop->loc,
                   "the program did not reach this loop when it was run again");
    return false;
}

void move_rig(struct rig *rig, struct hot_spot *spot)
{
    rig->spot = spot;
    rig->is_at_spot = false;
    reach_spot(rig);
}

/* ---- Modules */

static bool is_loaded(const struct rig *rig, int module)
{
    VEC_EACH (loaded, rig->loaded)
        if (*loaded == module)
            return true;
    return !module;
}

static bool load(struct rig *rig, int first, int count)
{
    struct mc_answer answer;
    const struct mc_order order = {.kind = MC_ORDER_LOAD, .module = first, .count = count};
    if (!reach_spot(rig) ||
        give_order(rig->subject, order, seconds_now() + LOAD_SECONDS, &answer) != RESPONSE_GIVEN)
        return false;
    for (int module = first; module < first + count; module++)
        VEC_PUSH(rig->subject->job->arena, rig->loaded, module);
    return true;
}

void compile_contenders(struct rig *rig, struct contender **contenders, int count)
{
    struct arena *arena = rig->subject->job->arena;
    const int module_count = count < rig->width ? count : rig->width;
    if (!count)
        return;
    struct module *modules = NEW_ARRAY(arena, struct module, module_count);
    for (int at = 0; at < count; at++)
        VEC_PUSH(arena, modules[at % module_count].kernels, contenders[at]->kernel);
    rig->has_failed |= !make_modules(rig->maker, loop_of(rig)->compiled, modules, module_count);
    for (int at = 0; at < count && !rig_is_halted(rig); at++)
        contenders[at]->module = modules[at % module_count].number;
    load(rig, modules[0].number, module_count);
}

/* ---- Launches */

static enum outcome launch_once(struct rig *rig, const struct contender *contender,
                                enum mc_order_kind kind, double *seconds)
{
    static const enum outcome outcomes[] = {[MC_ANSWER_DONE] = OUTCOME_OK,
                                            [MC_ANSWER_UNBUILT] = OUTCOME_UNBUILT,
                                            [MC_ANSWER_UNFIT] = OUTCOME_UNFIT};
    if (!reach_spot(rig) ||
        (!is_loaded(rig, contender->module) && !load(rig, contender->module, 1)))
        return OUTCOME_UNBUILT;
    struct mc_answer answer;
    const struct mc_order order = {kind, contender->kernel, contender->module, 0};
    const enum response response =
        give_order(rig->subject, order, seconds_now() + rig->patience, &answer);
    if (response != RESPONSE_GIVEN)
        return response == RESPONSE_LATE ? OUTCOME_HUNG : OUTCOME_CRASHED;
    *seconds = fmax(answer.seconds, SHORTEST_TIME);
    return outcomes[answer.kind];
}

enum outcome check_contender(struct rig *rig, struct contender *contender, double *seconds)
{
    enum outcome outcome = launch_once(rig, contender, MC_ORDER_AFRESH, seconds);
    if (outcome == OUTCOME_UNBUILT && !rig_is_halted(rig)) {
        compile_contenders(rig, &contender, 1); /* The fault may be another's in its module. */
        outcome = launch_once(rig, contender, MC_ORDER_AFRESH, seconds);
    }
    if (outcome != OUTCOME_OK)
        return outcome;
    struct mc_answer answer;
    if (give_order(rig->subject, (struct mc_order){.kind = MC_ORDER_COMPARE}, INFINITY, &answer) !=
        RESPONSE_GIVEN)
        return OUTCOME_CRASHED;
    if (answer.kind == MC_ANSWER_DONE)
        return OUTCOME_OK;
    stop_subject(rig->subject); /* It may have written anywhere, and no other may be blamed. */
    return OUTCOME_DIFFERS;
}

static int by_value(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double median_of(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, by_value);
    return values[(count - 1) / 2];
}

enum outcome time_contender(struct rig *rig, struct contender *contender, double to_beat,
                            double *seconds)
{
    const double start = seconds_now();
    double times[MOST_REPEATS], total = 0, least = INFINITY;
    int count = 0;
    for (bool is_enough = false; !is_enough && count < MOST_REPEATS;) {
        const enum outcome outcome = launch_once(rig, contender, MC_ORDER_TIME, &times[count]);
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
