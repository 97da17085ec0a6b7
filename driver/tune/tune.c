#include "driver/tune/tune.h"

#include "driver/files.h"
#include "driver/tune/clock.h"
#include "driver/tune/progress.h"
#include "driver/tune/search.h"
#include "driver/words.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>

static const double USUAL_BUDGET = 120;
/* The first run of the program gets this share of the budget, within these bounds. */
static const double SURVEY_SHARE = 0.25, SHORTEST_SURVEY = 3, LONGEST_SURVEY = 300;
/* A hot spot's part of the budget goes by its share of the time, with this added. */
static const double BASIC_SHARE = 0.1;

struct session {
    struct job *job;
    struct store store;
    entry_list entries;
    struct subject subject;
    struct runner runner;
    double deadline;
    int results;
};

static int count_cores(void)
{
    cpu_set_t cores;
    const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return count < JOB_MAX_TOOLS ? count : JOB_MAX_TOOLS - 1;
}

static struct entry *entry_for(struct session *session, const struct hot_spot *spot)
{
    struct arena *arena = session->job->arena;
    struct tuned_choice choice = {session->subject.probe.loops.items[spot->site.loop].identity,
                                  spot->occasion, NULL};
    choice.loop.file = printable(arena, choice.loop.file);
    choice.loop.function = printable(arena, choice.loop.function);
    struct entry **earlier = find_entry(&session->entries, &choice);
    struct entry *entry = earlier ? *earlier : NEW(arena, struct entry);
    if (!earlier)
        VEC_PUSH(arena, session->entries, entry);
    choice.setting = entry->choice.setting;
    entry->choice = choice;
    return entry;
}

static bool tune_spot(struct session *session, struct hot_spot *spot, double deadline)
{
    struct arena *arena = session->job->arena;
    struct diag *diag = session->job->diag;
    struct entry *entry = entry_for(session, spot);
    const struct occasion *occasion = &spot->occasion;
    if (!print_text(diag, arena_format(arena,
                                       "%s:%d: %.0f%% of the time on %s (%s), with %" PRId64
                                       " to %" PRId64 " iterations\n",
                                       entry->choice.loop.file, entry->choice.loop.line,
                                       100 * spot->share, occasion->model, occasion->backend,
                                       occasion->fewest, occasion->most)))
        return false;
    if (!spot->site.candidates.count)
        return print_text(diag, "  It has no other plan that suits this launch.\n");
    if (entry->trials.count)
        fprintf(stderr, "  Resuming from %d earlier trials.\n", entry->trials.count);
    move_runner(&session->runner, spot);
    struct search search = {
        .runner = &session->runner, .store = &session->store, .entry = entry, .deadline = deadline};
    if (!search_settings(&search) || session->runner.has_failed)
        return !session->runner.has_failed;
    session->results++;
    return print_text(diag, describe_entry(arena, entry));
}

/* Time that one leaves over goes to those after it. */
static bool tune_spots(struct session *session, const hot_spot_list *spots)
{
    double shares = 0;
    VEC_EACH (spot, *spots)
        shares += (*spot)->share + BASIC_SHARE;
    VEC_EACH (spot, *spots) {
        const double now = seconds_now(), share = (*spot)->share + BASIC_SHARE;
        if (was_interrupted())
            break;
        if (!tune_spot(session, *spot, now + (session->deadline - now) * share / shares))
            return false;
        shares -= share;
    }
    return true;
}

static bool find_hot_spots(struct session *session, double budget, hot_spot_list *spots)
{
    struct subject *subject = &session->subject;
    if (!prepare_subject(subject, session->job) || !build_subject(subject))
        return false;
    if (!subject->probe.loops.count) {
        JOB_ERROR(session->job,
                  "the program has no loop that a GPU can run, so there is nothing to "
                  "tune; --explain says why");
        return false;
    }
    if (!survey(subject, fmin(fmax(SURVEY_SHARE * budget, SHORTEST_SURVEY), LONGEST_SURVEY), spots))
        return false;
    VEC_EACH (spot, *spots)
        VEC_PUSH(session->job->arena, subject->probe.sites, &(*spot)->site);
    return build_subject(subject);
}

bool tune(struct job *job)
{
    const struct tune_options *options = &job->options->tune;
    const double budget = options->budget                            ? options->budget
                          : options->strategy == STRATEGY_EXHAUSTIVE ? INFINITY
                                                                     : USUAL_BUDGET;
    struct session session = {.job = job, .deadline = seconds_now() + budget};
    struct module_maker maker;
    hot_spot_list spots = {0};
    if (!open_store(&session.store, job, &session.entries) ||
        !find_hot_spots(&session, budget, &spots) ||
        !prepare_module_maker(&maker, job, session.subject.is_cuda))
        return false;

    session.runner =
        (struct runner){.subject = &session.subject, .maker = &maker, .width = count_cores()};
    catch_interrupts();
    const bool succeeded = tune_spots(&session, &spots);
    stop_subject(&session.subject);
    if (succeeded && !session.results)
        JOB_ERROR(job,
                  was_interrupted() ? "interrupted before any trial" : "no loop could be tuned");
    const struct store *store = &session.store;
    return succeeded && session.results &&
           print_text(job->diag,
                      arena_format(job->arena, "Wrote %s, %s and %s. Build with --tuned=%s.\n",
                                   store->json, store->csv, store->svg,
                                   shell_word(job->arena, store->json)));
}
