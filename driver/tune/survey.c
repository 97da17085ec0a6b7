#include "driver/tune/survey.h"

#include "driver/tune/clock.h"
#include "driver/tune/results/records.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A hot spot has at least this share of the time in kernels. */
enum { MOST_HOT_SPOTS = 12 };
static const double HOT_SHARE = 0.02;

struct numbered_launch {
    int64_t number;
    struct mc_announcement launch;
};

struct tally {
    struct hot_spot spot;
    int64_t launches;
    double seconds;
    /* Whenever the count of launches is a power of two, the latest becomes the typical one. So that
     * lies between a quarter and a half of the way through the run, however long the run is. */
    struct numbered_launch latest, typical;
};

typedef VEC(struct tally *) tally_list;

/* A size class lies around a power of two, so that sizes just below one are in it too. */
static void find_size_class(int64_t iterations, struct occasion *occasion)
{
    int64_t power = 1;
    while (power < INT64_MAX / 4 && iterations >= power + (power + 1) / 2)
        power *= 2;
    occasion->fewest = power - power / 4;
    occasion->most = power + (power + 1) / 2 - 1;
}

bool is_launch_of(const struct hot_spot *spot, const struct mc_announcement *launch)
{
    return launch->probe_number == spot->site.loop + 1 &&
           launch->iterations >= spot->occasion.fewest && launch->iterations <= spot->occasion.most;
}

static struct tally *tally_of(const struct subject *subject, tally_list *tallies,
                              const struct mc_answer *answer)
{
    struct arena *arena = subject->job->arena;
    VEC_EACH (tally, *tallies)
        if (is_launch_of(&(*tally)->spot, &subject->launch))
            return *tally;
    struct tally *tally = NEW(arena, struct tally);
    tally->spot = (struct hot_spot){
        .occasion = {.backend = subject->backend, .model = printable(arena, answer->model)},
        .site = {.loop = subject->launch.probe_number - 1,
                 .sample = {.units = answer->units,
                            .is_gpu = answer->is_gpu,
                            .is_cuda = subject->is_cuda}}};
    find_size_class(subject->launch.iterations, &tally->spot.occasion);
    VEC_PUSH(arena, *tallies, tally);
    return tally;
}

static void count_launch(const struct subject *subject, struct tally *tally, double seconds)
{
    const struct numbered_launch now = {subject->launches, subject->launch};
    const int64_t count = ++tally->launches;
    /* A first launch meets cold caches and clocks, so the second counts for both. */
    tally->seconds = count == 2 ? 2 * seconds : tally->seconds + seconds;
    if (count & (count - 1))
        return;
    tally->typical = count > 1 ? tally->latest : now;
    tally->latest = now;
}

static enum response watch(struct subject *subject, double seconds, tally_list *tallies)
{
    double deadline = INFINITY;
    for (;;) {
        struct mc_answer answer;
        enum response response =
            seconds_now() < deadline ? await_launch(subject, deadline) : RESPONSE_LATE;
        if (response == RESPONSE_GIVEN)
            response =
                give_order(subject, (struct mc_order){.kind = MC_ORDER_GO}, INFINITY, &answer);
        if (response != RESPONSE_GIVEN)
            return response;
        if (answer.kind != MC_ANSWER_DONE || answer.arrays_overlap || !(answer.seconds > 0))
            continue;
        count_launch(subject, tally_of(subject, tallies, &answer), answer.seconds);
        deadline = fmin(deadline, seconds_now() + seconds);
    }
}

static int hottest_first(const void *first, const void *second)
{
    const struct tally *a = *(struct tally *const *)first, *b = *(struct tally *const *)second;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

static int earliest_first(const void *first, const void *second)
{
    const struct hot_spot *a = *(struct hot_spot *const *)first,
                          *b = *(struct hot_spot *const *)second;
    return (a->launch_number > b->launch_number) - (a->launch_number < b->launch_number);
}

static void choose_spots(struct arena *arena, const tally_list *tallies, hot_spot_list *spots)
{
    double total = 0;
    VEC_EACH (tally, *tallies)
        total += (*tally)->seconds;
    qsort(tallies->items, (size_t)tallies->count, sizeof(struct tally *), hottest_first);
    for (int at = 0; at < tallies->count && at < MOST_HOT_SPOTS; at++) {
        struct tally *tally = tallies->items[at];
        struct hot_spot *spot = &tally->spot;
        const struct mc_announcement *launch = &tally->typical.launch;
        spot->share = tally->seconds / total;
        spot->launch_number = tally->typical.number;
        spot->site.sample.values = launch->values;
        spot->site.sample.value_count = launch->value_count;
        spot->site.sample.pointers = launch->pointers;
        spot->site.sample.pointer_count = launch->pointer_count;
        if (!at || spot->share >= HOT_SHARE)
            VEC_PUSH(arena, *spots, spot);
    }
    qsort(spots->items, (size_t)spots->count, sizeof(struct hot_spot *), earliest_first);
}

bool survey(struct subject *subject, double seconds, hot_spot_list *spots)
{
    struct job *job = subject->job;
    tally_list tallies = {0};
    if (!start_subject(subject))
        return false;
    const enum response response = watch(subject, seconds, &tallies);
    stop_subject(subject);
    if (response == RESPONSE_ENDED && subject->status) {
        report_ending(subject);
        return false;
    }
    if (!tallies.count) {
        JOB_ERROR(job,
                  "there is nothing to tune: no loop ran on %s, other than with arrays that "
                  "overlap; MC_PROFILE=1 shows where each ran",
                  subject->device);
        return false;
    }
    if (response == RESPONSE_LATE)
        fprintf(stderr,
                "The program was watched for %.0f s; a larger --budget reaches later loops.\n",
                seconds);
    choose_spots(job->arena, &tallies, spots);
    return true;
}
