/* Replays the tuner's searches over recordings of exhaustive ones, with no device: a trial is a
 * look-up. Usage: replay NAME.tune.json...
 *
 * Each search gets a tenth of the trials. It exits 1 unless, in the median of the seeds, the guided
 * one comes within 3% of the optimum on every recording, and is no worse than the random one. */
#include "driver/files.h"
#include "driver/tune/explorer.h"
#include "driver/tune/results/records.h"

#include <math.h>
#include <stdio.h>

enum { SEEDS = 20 };
static const double NEAR_OPTIMUM = 1.03;

/* An exhaustive search goes in the cost model's order, which is the one that an explorer wants. */
static double best_found(const struct entry *entry, enum strategy strategy, uint64_t seed)
{
    struct arena *arena = arena_new();
    const struct trial *trials = entry->trials.items;
    const int count = entry->trials.count;
    struct candidate *candidates = NEW_ARRAY(arena, struct candidate, count);
    for (int at = 0; at < count; at++)
        candidates[at] = (struct candidate){trials[at].setting, trials[at].estimate, at};
    struct explorer *explorer = new_explorer(arena, candidates, count, strategy, seed);
    double best = INFINITY;
    for (int left = count / GUIDED_SHARE; left > 0; left -= GUIDED_WAVE) {
        const int size = left < GUIDED_WAVE ? left : GUIDED_WAVE;
        int wave[GUIDED_WAVE];
        for (int at = 0; at < size; at++)
            wave[at] = pick_candidate(explorer);
        for (int at = 0; at < size; at++) {
            learn_time(explorer, wave[at], seconds_of(&trials[wave[at]]));
            best = fmin(best, seconds_of(&trials[wave[at]]));
        }
    }
    arena_free(arena);
    return best;
}

static double median_found(const struct entry *entry, enum strategy strategy)
{
    double found[SEEDS];
    for (int seed = 0; seed < SEEDS; seed++)
        found[seed] = best_found(entry, strategy, (uint64_t)seed);
    const double lower = median_of(found, SEEDS);
    return (lower + found[SEEDS / 2]) / 2;
}

static bool replay(struct arena *arena, const struct entry *entry)
{
    const char *name = path_stem(arena, entry->choice.loop.file);
    if (entry->trials.count < entry->setting_count || !fastest_trial(entry)) {
        printf("| %s | not exhaustive |\n", name);
        return false;
    }
    const double optimum = fastest_trial(entry)->seconds;
    const double guided = median_found(entry, STRATEGY_GUIDED) / optimum;
    const double random = median_found(entry, STRATEGY_RANDOM) / optimum;
    printf("| %s | %d | %.4f | %.3f | %.3f | %.3f | %.2f |\n", name, entry->trials.count,
           optimum * 1e3, guided, random, entry->default_seconds / optimum,
           entry->rule_seconds / optimum);
    return guided <= NEAR_OPTIMUM && guided <= random;
}

int main(int argc, char **argv)
{
    struct arena *arena = arena_new();
    entry_list entries = {0};
    bool succeeded = argc > 1;
    for (int at = 1; at < argc; at++)
        succeeded &= read_entries(arena, &(struct diag){0}, argv[at], &entries);
    printf("| workload | settings | optimum, ms | guided | random | default | block rule |\n"
           "|---|---|---|---|---|---|---|\n");
    VEC_EACH (entry, entries)
        succeeded &= replay(arena, *entry);
    arena_free(arena);
    return succeeded ? 0 : 1;
}
