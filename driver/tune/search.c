#include "driver/tune/search.h"

#include "driver/tune/clock.h"
#include "driver/tune/explorer.h"
#include "driver/tune/progress.h"

#include <math.h>
#include <stdio.h>

/* A guided search tries its share of the settings, and at least this many. It goes on after that
 * while each wave brings the best time down to this share of what it was. */
enum { FEWEST_GUIDED = 8 };
static const double WORTH_GOING_ON = 0.97;

/* Other searches need no times to choose, so their waves grow, which saves starts of nvcc. */
enum { MOST_IN_MODULE = 8 };
static const double SECONDS_BETWEEN_STORES = 2;

/* The trials that this run of the tuner makes at one spot. They come in waves: the kernels of a
 * wave are compiled together, and then timed one by one. */
struct trial_run {
    struct search *search;
    struct explorer *explorer;
    struct progress progress;
    double start, stored_at;
    int tried, planned;
    double compile_seconds; /* What the last wave took for each kernel of a module; 0 at first. */
    double trial_seconds;   /* What a trial has taken, on average. */
};

int candidate_with(const struct search *search, const struct setting *setting)
{
    const struct trial_site *site = &search->runner->spot->site;
    for (int at = 0; at < site->candidates.count; at++)
        if (same_setting(&site->candidates.items[at].setting, setting))
            return at;
    return -1;
}

/* Times the default plan and the plain kernel. Earlier trials at another size of the class are
 * scaled, so that they keep their ratios to the default. */
static bool time_baselines(struct search *search)
{
    struct runner *runner = search->runner;
    struct entry *entry = search->entry;
    const struct probed_loop *loop = &runner->subject->probe.loops.items[runner->spot->site.loop];
    struct trial_kernel usual = {MC_USUAL_KERNEL, 0},
                        plain = {loop->compiled->kernels.count - 1, 0};
    double seconds;
    enum outcome outcome = check_trial_kernel(runner, &usual, &seconds);
    if (outcome == OUTCOME_OK)
        outcome = time_trial_kernel(runner, &usual, INFINITY, &seconds);
    if (outcome != OUTCOME_OK && !runner_is_halted(runner))
        fprintf(stderr, "  It is left alone, since its default plan does not repeat itself: %s.\n",
                outcome_names[outcome]);
    if (outcome != OUTCOME_OK)
        return false;
    if (entry->iterations != runner->subject->launch.iterations) {
        VEC_EACH (trial, entry->trials)
            trial->seconds *= seconds / entry->default_seconds;
        entry->iterations = runner->subject->launch.iterations;
        entry->default_seconds = entry->chosen_seconds = seconds;
        if (time_trial_kernel(runner, &plain, seconds, &entry->rule_seconds) != OUTCOME_OK)
            entry->rule_seconds = 0;
    }
    return true;
}

static void show(struct trial_run *run)
{
    const double spent = (seconds_now() - run->start) / (run->search->deadline - run->start);
    show_progress(&run->progress, run->search->entry,
                  fmax(spent < 0 ? 1 : spent, run->tried / fmax(run->planned, 1)));
}

/* The seconds that are left for trials, with the final's set aside. */
static double seconds_left(const struct trial_run *run)
{
    return run->search->deadline - seconds_for_final(run->search->entry) - seconds_now();
}

/* One trial is always made; a further one only if it should end in time. */
static bool must_stop(const struct trial_run *run)
{
    return runner_is_halted(run->search->runner) ||
           (run->tried && seconds_left(run) < run->trial_seconds);
}

/* Cuts a wave down to the settings that can be compiled and tried in the time that is left. Until
 * that cost is known, each core compiles one. */
static int affordable_size(const struct trial_run *run, int wanted)
{
    const int width = run->search->runner->width;
    const double left = seconds_left(run);
    if (!run->tried)
        return left <= 0 ? 1 : wanted < width ? wanted : width;
    int size = wanted;
    while (size > 0 &&
           ceil((double)size / width) * run->compile_seconds + size * run->trial_seconds > left)
        size--;
    return size;
}

static void store(struct trial_run *run)
{
    run->search->runner->has_failed |= !store_entry(run->search->store, run->search->entry);
    run->stored_at = seconds_now();
}

static void make_trial(struct trial_run *run, int index)
{
    struct search *search = run->search;
    struct runner *runner = search->runner;
    const struct candidate *candidates = runner->spot->site.candidates.items;
    struct trial trial = {.setting = candidates[index].setting,
                          .estimate = candidates[index].estimate / candidates[0].estimate};
    const double start = seconds_now();
    trial.outcome = check_trial_kernel(runner, &search->kernels[index], &trial.seconds);
    if (trial.outcome == OUTCOME_OK)
        trial.outcome = time_trial_kernel(runner, &search->kernels[index],
                                          best_seconds(search->entry), &trial.seconds);
    if (trial.outcome != OUTCOME_OK && runner_is_halted(runner))
        return;
    VEC_PUSH(search->store->job->arena, search->entry->trials, trial);
    learn_time(run->explorer, index, seconds_of(&trial));
    run->tried++;
    run->trial_seconds += (seconds_now() - start - run->trial_seconds) / run->tried;
    show(run);
    if (seconds_now() > run->stored_at + SECONDS_BETWEEN_STORES)
        store(run);
}

/* False if no candidate is left, or no time. */
static bool run_wave(struct trial_run *run, int wanted)
{
    struct search *search = run->search;
    const int size = affordable_size(run, wanted);
    struct trial_kernel **wave = NEW_ARRAY(search->store->job->arena, struct trial_kernel *, size);
    int count = 0;
    for (int index; count < size && (index = pick_candidate(run->explorer)) >= 0;)
        wave[count++] = &search->kernels[index];
    if (!count)
        return false;
    const double start = seconds_now();
    compile_trial_kernels(search->runner, wave, count);
    run->compile_seconds = (seconds_now() - start) / ceil((double)count / search->runner->width);
    for (int at = 0; at < count && !must_stop(run); at++)
        make_trial(run, (int)(wave[at] - search->kernels));
    return count == size;
}

static void run_guided(struct trial_run *run)
{
    const struct entry *entry = run->search->entry;
    const int share = entry->setting_count / GUIDED_SHARE;
    run->planned = share > FEWEST_GUIDED ? share : FEWEST_GUIDED;
    for (bool goes_on = true; goes_on && !must_stop(run);) {
        const double before = best_seconds(entry);
        const int left = run->planned - run->tried;
        goes_on = run_wave(run, left > 0 && left < GUIDED_WAVE ? left : GUIDED_WAVE) &&
                  (run->tried < run->planned || best_seconds(entry) < WORTH_GOING_ON * before);
    }
}

/* Each wave is twice as large as the last, up to a limit. */
static void run_unguided(struct trial_run *run)
{
    const struct search *search = run->search;
    const int width = search->runner->width;
    run->planned = search->entry->setting_count - search->entry->trials.count;
    for (int size = width; !must_stop(run) && run_wave(run, size);)
        if (size < MOST_IN_MODULE * width)
            size *= 2;
}

bool search_settings(struct search *search)
{
    const struct job *job = search->store->job;
    const struct tune_options *options = &job->options->tune;
    const struct trial_site *site = &search->runner->spot->site;
    struct entry *entry = search->entry;
    if (!time_baselines(search))
        return false;
    struct trial_run run = {.search = search,
                            .explorer = new_explorer(job->arena, site->candidates.items,
                                                     site->candidates.count, options->strategy,
                                                     options->seed),
                            .start = seconds_now()};
    search->kernels = NEW_ARRAY(job->arena, struct trial_kernel, site->candidates.count);
    for (int at = 0; at < site->candidates.count; at++)
        search->kernels[at].kernel = site->candidates.items[at].kernel;
    entry->setting_count = site->candidates.count;
    VEC_EACH (trial, entry->trials) {
        const int index = candidate_with(search, &trial->setting);
        entry->setting_count += index < 0;
        if (index >= 0)
            learn_time(run.explorer, index, seconds_of(trial));
    }

    show(&run);
    (options->strategy == STRATEGY_GUIDED ? run_guided : run_unguided)(&run);
    clear_progress();
    store(&run);
    if (is_interrupted())
        fprintf(stderr, "  Interrupted: the trials are saved, and the best is being confirmed.\n");
    acknowledge_interrupt();
    hold_final(search);
    store(&run);
    return true;
}
