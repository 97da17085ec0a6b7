#include "driver/tune/explorer.h"

#include "support/random.h"

#include <math.h>

/* Times are logarithms here, so these are relative errors. The model's are of four kinds: */
static const double SCALE_ERROR = 10;   /* its unit, which is the same for all settings; */
static const double METHOD_ERROR = 0.3; /* what it misjudges of a whole method; */
static const double LOCAL_ERROR = 0.12; /* what neighbours share; */
static const double OWN_ERROR = 0.02;   /* and noise. */
/* The doublings of a setting's numbers after which two have little in common. */
static const double REACH = 3;
static const double OPTIMISM = 1;   /* In standard deviations. */
static const double JITTER = 0.005; /* Lets the seed decide between near equals. */
/* How much slower than the best a time counts for at most: a cliff says little about its sides. */
static const double WORST_LOSS = 0.5;

/* A candidate that has been picked, and what its time says about the others. */
struct observation {
    int candidate;
    /* For each candidate, its covariance with this one given the earlier observations, divided by
     * `deviation`. */
    double *weights;
    double deviation; /* The standard deviation of this one's time. */
    double time;      /* NAN until it is known. */
};

struct explorer {
    struct arena *arena;
    const struct candidate *candidates;
    int count;
    enum strategy strategy;
    bool *is_taken;
    double *prior, *variance; /* Of each candidate's time. */
    VEC(struct observation) observations;
};

static double doublings(int a, int b)
{
    return a == b ? 0 : a && b ? fabs(log2((double)a / b)) : 2;
}

static double distance(const struct setting *a, const struct setting *b)
{
    double sum = doublings(setting_threads(a), setting_threads(b)) / 2 +
                 doublings(setting_copies(a), setting_copies(b)) / 2;
    for (int axis = 0; axis < AXES; axis++)
        sum += (doublings(a->block[axis], b->block[axis]) +
                doublings(a->copies[axis], b->copies[axis])) /
               2;
    return sum + doublings(a->chunk, b->chunk) + doublings(a->buffers, b->buffers) +
           doublings(a->lanes, b->lanes) + (a->wide != b->wide) +
           doublings(a->blocks_per_unit * setting_threads(a),
                     b->blocks_per_unit * setting_threads(b)) /
               2;
}

static double covariance(const struct setting *a, const struct setting *b)
{
    const bool share_method = a->method == b->method && a->restructured == b->restructured;
    return SCALE_ERROR * SCALE_ERROR +
           (share_method ? METHOD_ERROR * METHOD_ERROR +
                               LOCAL_ERROR * LOCAL_ERROR * exp(-distance(a, b) / REACH)
                         : 0);
}

struct explorer *new_explorer(struct arena *arena, const struct candidate *candidates, int count,
                              enum strategy strategy, uint64_t seed)
{
    struct explorer *explorer = NEW(arena, struct explorer);
    *explorer = (struct explorer){arena,
                                  candidates,
                                  count,
                                  strategy,
                                  NEW_ARRAY(arena, bool, count),
                                  NEW_ARRAY(arena, double, count),
                                  NEW_ARRAY(arena, double, count),
                                  {0}};
    for (int at = 0; at < count; at++) {
        const double chance = next_random(&seed);
        const double ranked = log(candidates[at].estimate / candidates[0].estimate);
        explorer->prior[at] = strategy == STRATEGY_RANDOM   ? chance
                              : strategy == STRATEGY_GUIDED ? ranked + JITTER * chance
                                                            : at;
        explorer->variance[at] = covariance(&candidates[at].setting, &candidates[at].setting);
    }
    return explorer;
}

/* Adds a column to the Cholesky factor of the covariances. That needs no time yet, and lowers the
 * variance around the candidate, so the picks of one wave keep apart. */
static void take(struct explorer *explorer, int candidate)
{
    explorer->is_taken[candidate] = true;
    if (explorer->strategy != STRATEGY_GUIDED)
        return;
    struct observation observation = {
        candidate, NEW_ARRAY(explorer->arena, double, explorer->count),
        sqrt(explorer->variance[candidate] + OWN_ERROR * OWN_ERROR), NAN};
    for (int at = 0; at < explorer->count; at++) {
        double shared =
            covariance(&explorer->candidates[candidate].setting, &explorer->candidates[at].setting);
        VEC_EACH (earlier, explorer->observations)
            shared -= earlier->weights[candidate] * earlier->weights[at];
        observation.weights[at] = shared / observation.deviation;
        explorer->variance[at] =
            fmax(explorer->variance[at] - observation.weights[at] * observation.weights[at], 0);
    }
    VEC_PUSH(explorer->arena, explorer->observations, observation);
}

static void expect_times(const struct explorer *explorer, double *expected)
{
    double best = INFINITY;
    for (int at = 0; at < explorer->count; at++)
        expected[at] = explorer->prior[at];
    VEC_EACH (observation, explorer->observations)
        best = fmin(best, observation->time);
    VEC_EACH (observation, explorer->observations) {
        if (isnan(observation->time) || isinf(best))
            continue;
        const double worst = best + WORST_LOSS + explorer->prior[observation->candidate];
        const double residual =
            fmin(observation->time - best, worst - best) - expected[observation->candidate];
        for (int at = 0; at < explorer->count; at++)
            expected[at] += observation->weights[at] * residual / observation->deviation;
    }
}

int pick_candidate(struct explorer *explorer)
{
    /* For each candidate, the lowest time that it plausibly has. */
    double *bounds = NEW_ARRAY(explorer->arena, double, explorer->count);
    expect_times(explorer, bounds);
    int best = -1;
    for (int at = 0; at < explorer->count; at++) {
        bounds[at] -= OPTIMISM * sqrt(explorer->variance[at]);
        if (!explorer->is_taken[at] && (best < 0 || bounds[at] < bounds[best]))
            best = at;
    }
    if (best >= 0)
        take(explorer, best);
    return best;
}

void learn_time(struct explorer *explorer, int candidate, double seconds)
{
    if (!explorer->is_taken[candidate])
        take(explorer, candidate);
    VEC_EACH (observation, explorer->observations)
        if (observation->candidate == candidate)
            observation->time = log(seconds);
}
