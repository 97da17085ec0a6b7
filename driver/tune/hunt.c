#include "driver/tune/hunt.h"

#include "driver/tune/clock.h"
#include "driver/tune/explorer.h"
#include "driver/tune/progress.h"

#include <math.h>
#include <stdio.h>

/* A guided search tries its share of the settings, and goes on while a wave gains this much. */
enum { FEWEST_GUIDED = 8 };
static const double WORTH_GOING_ON = 0.97;

/* Other searches need no times to choose, so their waves grow, which saves starts of nvcc. */
enum { MOST_IN_MODULE = 8 };
static const double SECONDS_BETWEEN_STORES = 2;

struct course {
    struct hunt *hunt;
    struct explorer *explorer;
    struct progress progress;
    double start, stored_at;
    int tried, planned; /* In this run. */
};

int candidate_with(const struct hunt *hunt, const struct setting *setting)
{
    const struct trial_site *site = &hunt->rig->spot->site;
    for (int at = 0; at < site->candidates.count; at++)
        if (same_setting(&site->candidates.items[at].setting, setting))
            return at;
    return -1;
}

static double best_seconds(const struct entry *entry)
{
    const struct trial *fastest = fastest_trial(entry);
    return fmin(fastest ? fastest->seconds : INFINITY, entry->default_seconds);
}

/* Earlier trials at another size of the class keep their ratios to the default. */
static bool time_baselines(struct hunt *hunt)
{
    struct rig *rig = hunt->rig;
    struct entry *entry = hunt->entry;
    const struct probed_loop *loop = &rig->subject->probe.loops.items[rig->spot->site.loop];
    struct contender usual = {MC_USUAL_KERNEL, 0}, plain = {loop->compiled->kernels.count - 1, 0};
    double seconds;
    enum outcome outcome = check_contender(rig, &usual, &seconds);
    if (outcome == OUTCOME_OK)
        outcome = time_contender(rig, &usual, INFINITY, &seconds);
    if (outcome != OUTCOME_OK && !rig_is_halted(rig))
        fprintf(stderr, "  It is left alone, since its default plan does not repeat itself: %s.\n",
                outcome_names[outcome]);
    if (outcome != OUTCOME_OK)
        return false;
    if (entry->iterations != rig->subject->launch.iterations) {
        VEC_EACH (trial, entry->trials)
            trial->seconds *= seconds / entry->default_seconds;
        entry->iterations = rig->subject->launch.iterations;
        entry->default_seconds = entry->chosen_seconds = seconds;
        if (time_contender(rig, &plain, seconds, &entry->rule_seconds) != OUTCOME_OK)
            entry->rule_seconds = 0;
    }
    return true;
}

static void show(struct course *course)
{
    const double spent = (seconds_now() - course->start) / (course->hunt->deadline - course->start);
    show_progress(&course->progress, course->hunt->entry,
                  fmax(spent < 0 ? 1 : spent, course->tried / fmax(course->planned, 1)));
}

static bool must_stop(const struct course *course)
{
    return rig_is_halted(course->hunt->rig) ||
           (course->tried && seconds_now() > course->hunt->deadline);
}

static void store(struct course *course)
{
    course->hunt->rig->has_failed |= !store_entry(course->hunt->store, course->hunt->entry);
    course->stored_at = seconds_now();
}

static void make_trial(struct course *course, int index)
{
    struct hunt *hunt = course->hunt;
    struct rig *rig = hunt->rig;
    const struct candidate *candidates = rig->spot->site.candidates.items;
    struct trial trial = {.setting = candidates[index].setting,
                          .estimate = candidates[index].estimate / candidates[0].estimate};
    trial.outcome = check_contender(rig, &hunt->contenders[index], &trial.seconds);
    if (trial.outcome == OUTCOME_OK)
        trial.outcome = time_contender(rig, &hunt->contenders[index], best_seconds(hunt->entry),
                                       &trial.seconds);
    if (trial.outcome != OUTCOME_OK && rig_is_halted(rig))
        return;
    VEC_PUSH(hunt->store->job->arena, hunt->entry->trials, trial);
    learn_time(course->explorer, index, seconds_of(&trial));
    course->tried++;
    show(course);
    if (seconds_now() > course->stored_at + SECONDS_BETWEEN_STORES)
        store(course);
}

/* False if no candidate is left. */
static bool run_wave(struct course *course, int size)
{
    struct hunt *hunt = course->hunt;
    struct contender **wave = NEW_ARRAY(hunt->store->job->arena, struct contender *, size);
    int count = 0;
    for (int index; count < size && (index = pick_candidate(course->explorer)) >= 0;)
        wave[count++] = &hunt->contenders[index];
    compile_contenders(hunt->rig, wave, count);
    for (int at = 0; at < count && !must_stop(course); at++)
        make_trial(course, (int)(wave[at] - hunt->contenders));
    return count == size;
}

static void run_guided(struct course *course)
{
    const struct entry *entry = course->hunt->entry;
    const int share = entry->setting_count / GUIDED_SHARE;
    course->planned = share > FEWEST_GUIDED ? share : FEWEST_GUIDED;
    for (bool goes_on = true; goes_on && !must_stop(course);) {
        const double before = best_seconds(entry);
        const int left = course->planned - course->tried;
        goes_on =
            run_wave(course, left > 0 && left < GUIDED_WAVE ? left : GUIDED_WAVE) &&
            (course->tried < course->planned || best_seconds(entry) < WORTH_GOING_ON * before);
    }
}

/* A wave doubles for as long as the next should still end well before the deadline. */
static void run_blind(struct course *course)
{
    const struct hunt *hunt = course->hunt;
    const int width = hunt->rig->width;
    course->planned = hunt->entry->setting_count - hunt->entry->trials.count;
    for (int size = width; !must_stop(course);) {
        const double start = seconds_now();
        if (!run_wave(course, size))
            return;
        const double took = seconds_now() - start, left = hunt->deadline - seconds_now();
        if (left > 4 * took && size < MOST_IN_MODULE * width)
            size *= 2;
        else if (left < took)
            size = width;
    }
}

bool hunt_settings(struct hunt *hunt)
{
    const struct job *job = hunt->store->job;
    const struct tune_options *options = &job->options->tune;
    const struct trial_site *site = &hunt->rig->spot->site;
    struct entry *entry = hunt->entry;
    if (!time_baselines(hunt))
        return false;
    struct course course = {.hunt = hunt,
                            .explorer = new_explorer(job->arena, site->candidates.items,
                                                     site->candidates.count, options->strategy,
                                                     options->seed),
                            .start = seconds_now()};
    hunt->contenders = NEW_ARRAY(job->arena, struct contender, site->candidates.count);
    for (int at = 0; at < site->candidates.count; at++)
        hunt->contenders[at].kernel = site->candidates.items[at].kernel;
    entry->setting_count = site->candidates.count;
    VEC_EACH (trial, entry->trials) {
        const int index = candidate_with(hunt, &trial->setting);
        entry->setting_count += index < 0;
        if (index >= 0)
            learn_time(course.explorer, index, seconds_of(trial));
    }

    show(&course);
    (options->strategy == STRATEGY_GUIDED ? run_guided : run_blind)(&course);
    clear_progress();
    store(&course);
    if (is_interrupted())
        fprintf(stderr, "  Interrupted: the trials are saved, and the best is being confirmed.\n");
    heed_interrupt();
    hold_final(hunt);
    store(&course);
    return true;
}
