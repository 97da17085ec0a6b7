/* The fastest of many noisy times is likely a lucky one, and the device's speed drifts. So the best
 * few are timed anew, in turns with the default, and each is judged by its ratios to that. */
#include "driver/tune/clock.h"
#include "driver/tune/search.h"

#include <math.h>

enum { FASTEST_FINALISTS = 3, MOST_FINALISTS = FASTEST_FINALISTS + 1 };
enum { FEWEST_ROUNDS = 7, MOST_ROUNDS = 15 };

/* A winner's median ratio to the default is under CLEAR_GAIN, and it loses at most this share of
 * the rounds. Chance alone does that less than once in a hundred. */
static const double CLEAR_GAIN = 0.98, TOLERATED_LOSSES = 0.14;
static const double ENOUGH_SECONDS = 1;         /* After this, the fewest rounds will do. */
static const double LONG_LAUNCH_SECONDS = 0.25; /* So long a time has little noise in it. */

struct finalist {
    struct trial *trial;
    struct trial_kernel *kernel;
    double ratios[MOST_ROUNDS];
};

struct final {
    struct search *search;
    struct finalist finalists[MOST_FINALISTS];
    int count, rounds;
    double default_times[MOST_ROUNDS];
};

static bool may_enter(const struct final *final, const struct trial *trial)
{
    for (int at = 0; at < final->count; at++)
        if (final->finalists[at].trial == trial)
            return false;
    return trial->outcome == OUTCOME_OK && candidate_with(final->search, &trial->setting) >= 0;
}

static void enter(struct final *final, struct trial *trial)
{
    final->finalists[final->count++] = (struct finalist){
        .trial = trial,
        .kernel = &final->search->kernels[candidate_with(final->search, &trial->setting)]};
}

/* How many of the fastest trials enter. */
static int count_places(const struct entry *entry)
{
    return entry->default_seconds > LONG_LAUNCH_SECONDS ? 1 : FASTEST_FINALISTS;
}

double seconds_for_final(const struct entry *entry)
{
    return FEWEST_ROUNDS * (count_places(entry) + 1) * entry->default_seconds;
}

/* The choice of an earlier run is among them, so that a later run cannot make things worse. */
static void choose_finalists(struct final *final)
{
    const struct entry *entry = final->search->entry;
    for (int place = 0; place < count_places(entry); place++) {
        struct trial *best = NULL;
        VEC_EACH (trial, entry->trials)
            if (trial->seconds < (best ? best->seconds : entry->default_seconds) &&
                may_enter(final, trial))
                best = trial;
        if (best)
            enter(final, best);
    }
    VEC_EACH (trial, entry->trials)
        if (final->count < MOST_FINALISTS && entry->choice.setting &&
            same_setting(entry->choice.setting, &trial->setting) && may_enter(final, trial))
            enter(final, trial);
}

static void note_outcome(const struct final *final, struct trial *trial, enum outcome outcome)
{
    if (!runner_is_halted(final->search->runner))
        trial->outcome = outcome;
}

/* Each is checked again: it may be from an earlier run, with other data. */
static void admit_finalists(struct final *final)
{
    struct runner *runner = final->search->runner;
    struct trial_kernel *unbuilt[MOST_FINALISTS];
    int count = 0;
    for (int at = 0; at < final->count; at++)
        if (!final->finalists[at].kernel->module)
            unbuilt[count++] = final->finalists[at].kernel;
    compile_trial_kernels(runner, unbuilt, count);
    for (int at = 0; at < final->count; at++) {
        const struct finalist *finalist = &final->finalists[at];
        note_outcome(final, finalist->trial,
                     check_trial_kernel(runner, finalist->kernel, &(double){0}));
    }
}

/* Times each finalist and the default once. A different one starts each round. */
static bool play_round(struct final *final)
{
    struct runner *runner = final->search->runner;
    double times[MOST_FINALISTS + 1] = {0}, *usual = &times[final->count];
    for (int turn = 0; turn <= final->count; turn++) {
        const int at = (turn + final->rounds) % (final->count + 1);
        if (at == final->count) {
            if (time_trial_kernel(runner, &(struct trial_kernel){MC_USUAL_KERNEL, 0}, 0, usual) !=
                OUTCOME_OK)
                return false;
        } else if (final->finalists[at].trial->outcome == OUTCOME_OK) {
            note_outcome(final, final->finalists[at].trial,
                         time_trial_kernel(runner, final->finalists[at].kernel, 0, &times[at]));
        }
    }
    for (int at = 0; at < final->count; at++)
        final->finalists[at].ratios[final->rounds] = times[at] / *usual;
    final->default_times[final->rounds++] = *usual;
    return !runner_is_halted(runner);
}

static void choose_winner(struct final *final)
{
    struct entry *entry = final->search->entry;
    double best = CLEAR_GAIN;
    entry->choice.setting = NULL;
    entry->default_seconds = entry->chosen_seconds = median_of(final->default_times, final->rounds);
    for (int at = 0; at < final->count; at++) {
        struct finalist *finalist = &final->finalists[at];
        int losses = 0;
        for (int round = 0; round < final->rounds; round++)
            losses += finalist->ratios[round] >= 1;
        const double ratio = median_of(finalist->ratios, final->rounds);
        if (finalist->trial->outcome != OUTCOME_OK || ratio >= best ||
            losses > TOLERATED_LOSSES * final->rounds)
            continue;
        best = ratio;
        entry->choice.setting = &finalist->trial->setting;
        entry->chosen_seconds = ratio * entry->default_seconds;
    }
}

void hold_final(struct search *search)
{
    struct final final = {.search = search};
    choose_finalists(&final);
    if (!final.count)
        return;
    admit_finalists(&final);
    const double start = seconds_now();
    while (final.rounds < FEWEST_ROUNDS ||
           (final.rounds < MOST_ROUNDS && seconds_now() < start + ENOUGH_SECONDS))
        if (!play_round(&final))
            return;
    choose_winner(&final);
}
