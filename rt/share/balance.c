#include "rt/share/balance.h"

#include <stdlib.h>
#include <string.h>

#include "rt/share/members.h"

#define LEAST_SHARE 0.02  /* A smaller one cannot earn what it costs. */
#define CLOSE_SHARES 0.02 /* A cut that would move less is good. */
#define LEAD 1.02         /* By which a mix must win. */
#define HOPELESS 1.3      /* A trial that stays this far behind is given up. */
#define CONTENDER 2.5     /* A device that seemed no slower than this in the mix may win alone. */
#define STEADY 1.05       /* Laps that agree so well are enough. */
#define PART_OVERHEAD_SECONDS 1e-4 /* At most. It would not grow with the part. */
#define LONG_WAIT_SECONDS 0.1

enum {
    /* The first two laps after a change move data: a program may swap two arrays at each step. */
    WARM_UP_LAPS = 2,
    ROUND_LAPS = 4,
    MOST_ROUNDS = 3,
    FAR_BEHIND = 4,            /* A factor in time that no later lap is likely to make up. */
    REST_PER_CALIBRATION = 64, /* So learning takes this small a part of the time. */
    PATIENCE_IF_CLEAR = 4, /* Where all but one device fell out, little can change the outcome. */
    MOST_PATIENCE = 20,
    NOBODY = -1
};

static void copy_shares(const struct mc_balance *balance, double *to, const double *from)
{
    memcpy(to, from, balance->members * sizeof *to);
}

static void clear_lap(struct mc_balance *balance)
{
    for (struct mc_rate *rate = balance->rates; rate < balance->rates + balance->members; rate++) {
        rate->in_lap = rate->busy = 0;
        rate->parts = 0;
    }
}

static void begin(struct mc_balance *balance, const double *shares)
{
    copy_shares(balance, balance->mix, shares);
    for (int m = 0; m < balance->members; m++)
        if (balance->mix[m] == 0)
            balance->mix[m] = 2 * LEAST_SHARE;
    mc_normalise_shares(balance->mix, balance->members);
    copy_shares(balance, balance->shares, balance->mix);
    memset(balance->rates, 0, sizeof balance->rates);
    balance->stage = MC_BALANCING;
    balance->began_at = balance->laps.started_at;
    balance->first_round = balance->rounds;
    balance->lap = 0;
    balance->calibrations++;
}

/* ---- Trials */

static void take_shares_of(struct mc_balance *balance, int trial)
{
    for (int m = 0; m < balance->members; m++)
        balance->shares[m] = trial == balance->members ? balance->mix[m] : m == trial;
}

static int count_sharers(const struct mc_balance *balance)
{
    int count = 0;
    for (int m = 0; m < balance->members; m++)
        count += balance->mix[m] > 0;
    return count;
}

/* The member with most of the mix, then the others, then the mix. */
static int trial_after(const struct mc_balance *balance, int trial)
{
    int leader = mc_largest_share(balance->mix, balance->members);
    if (trial == NOBODY)
        return leader;
    for (int m = trial == leader ? 0 : trial + 1; m < balance->members; m++)
        if (m != leader && balance->rates[m].alone < CONTENDER * balance->best_cost)
            return m;
    return trial < balance->members && count_sharers(balance) > 1 ? balance->members : NOBODY;
}

static void next_trial(struct mc_balance *balance)
{
    balance->trial = trial_after(balance, balance->trial);
    balance->lap = 0;
    if (balance->trial != NOBODY) {
        take_shares_of(balance, balance->trial);
        return;
    }
    double now = balance->laps.started_at;
    take_shares_of(balance, balance->best);
    balance->stage = MC_SETTLED;
    if (count_sharers(balance) == 1)
        balance->patience = (int)mc_max(balance->patience, PATIENCE_IF_CLEAR);
    balance->settled_until =
        now + (now - balance->began_at) * (double)((long)REST_PER_CALIBRATION << balance->patience);
}

static int by_cost(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The median of the trial's warm laps; or 0 if they differ so much that more are needed. */
static double cost_of_trial(struct mc_balance *balance)
{
    int count = balance->lap - WARM_UP_LAPS;
    double *costs = balance->costs + WARM_UP_LAPS;
    if (count < 3)
        return 0;
    qsort(costs, count, sizeof *costs, by_cost);
    bool is_steady = costs[count - 1 - count / 4] < costs[count / 4] * STEADY;
    return is_steady || balance->lap == MC_TRIAL_LAPS ? costs[count / 2] : 0;
}

static bool is_hopeless(const struct mc_balance *balance)
{
    double margin = balance->lap <= WARM_UP_LAPS ? FAR_BEHIND * FAR_BEHIND : HOPELESS;
    for (int lap = 0; lap < balance->lap; lap++)
        if (balance->costs[lap] < balance->best_cost * margin)
            return false;
    return balance->best != NOBODY && balance->lap > 1;
}

static void end_trial_lap(struct mc_balance *balance)
{
    balance->costs[balance->lap++] = balance->laps.last.seconds / balance->laps.last.iterations;
    double cost = cost_of_trial(balance) * (balance->trial == balance->members ? LEAD : 1);
    if (cost > 0 && (balance->best == NOBODY || cost < balance->best_cost)) {
        balance->best = balance->trial;
        balance->best_cost = cost;
    }
    if (cost > 0 || is_hopeless(balance))
        next_trial(balance);
}

/* ---- Balancing */

/* Sets the mix by the rates of this round. Returns whether another round might improve it. */
static bool follow_rates(struct mc_balance *balance)
{
    double wanted[MC_MAX_DEVICES] = {0}, at_best[MC_MAX_DEVICES] = {0};
    for (int m = 0; m < balance->members; m++) {
        const struct mc_rate *rate = &balance->rates[m];
        if (balance->mix[m] == 0)
            continue;
        if (rate->least == 0)
            return false; /* The loops could not be shared, or were too short to give it a part. */
        at_best[m] = 1 / rate->least;
        wanted[m] = rate->warm_laps ? rate->warm_laps / rate->warm : at_best[m];
    }
    mc_normalise_shares(at_best, balance->members);
    mc_normalise_shares(wanted, balance->members);
    /* A warm lap may have compiled a kernel; an early one lacks what the host fetches later. */
    for (int m = 0; m < balance->members; m++)
        if (wanted[m] < LEAST_SHARE)
            wanted[m] = at_best[m] < LEAST_SHARE ? 0 : LEAST_SHARE;
    mc_normalise_shares(wanted, balance->members);
    bool has_moved = false;
    for (int m = 0; m < balance->members; m++)
        has_moved |= __builtin_fabs(wanted[m] - balance->mix[m]) > CLOSE_SHARES;
    copy_shares(balance, balance->mix, wanted);
    return has_moved && count_sharers(balance) > 1;
}

static void end_round(struct mc_balance *balance)
{
    bool goes_on = follow_rates(balance);
    for (struct mc_rate *rate = balance->rates; rate < balance->rates + balance->members; rate++)
        rate->least = rate->warm = rate->warm_laps = 0;
    copy_shares(balance, balance->shares, balance->mix);
    balance->lap = 0;
    if (++balance->rounds - balance->first_round < MOST_ROUNDS && goes_on)
        return;
    balance->stage = MC_TRYING;
    balance->trial = balance->best = NOBODY;
    next_trial(balance);
}

/* What slows a first lap, such as compiling and uploading, falls on the accelerators. So if the CPU
 * is far behind even there, and for long, more laps would only waste time. */
static bool is_cpu_far_behind(const struct mc_balance *balance)
{
    const struct mc_rate *cpu = &balance->rates[balance->members - 1];
    for (const struct mc_rate *rate = balance->rates; rate < cpu; rate++)
        if (cpu->busy < FAR_BEHIND * rate->busy)
            return false;
    return balance->has_cpu && cpu->busy > LONG_WAIT_SECONDS;
}

static void end_balancing_lap(struct mc_balance *balance, const struct mc_lap *lap)
{
    for (struct mc_rate *rate = balance->rates; rate < balance->rates + balance->members; rate++) {
        double cost = rate->in_lap / lap->iterations;
        if (rate->parts > 0 && (rate->least == 0 || cost < rate->least)) {
            rate->least = cost;
            double work = rate->busy - PART_OVERHEAD_SECONDS * (double)rate->parts;
            rate->alone = work > 0 ? cost * work / rate->busy : 0;
        }
        if (rate->parts > 0 && balance->lap >= WARM_UP_LAPS) {
            rate->warm += cost;
            rate->warm_laps++;
        }
    }
    if (++balance->lap == ROUND_LAPS || is_cpu_far_behind(balance))
        end_round(balance);
    clear_lap(balance);
}

void mc_report_parts(struct mc_balance *balance, const double *fractions, const double *seconds)
{
    for (int m = 0; m < balance->members; m++) {
        if (fractions[m] == 0)
            continue;
        balance->rates[m].in_lap += seconds[m] / fractions[m];
        balance->rates[m].busy += seconds[m];
        balance->rates[m].parts++;
    }
    if (balance->stage == MC_BALANCING && is_cpu_far_behind(balance))
        end_balancing_lap(balance, &balance->laps.current);
}

/* ---- Each launch */

static void end_lap(struct mc_balance *balance)
{
    if (balance->stage == MC_BALANCING) {
        end_balancing_lap(balance, &balance->laps.last);
    } else if (balance->stage == MC_TRYING) {
        end_trial_lap(balance);
    } else if (balance->laps.started_at > balance->settled_until) {
        balance->patience += balance->patience < MOST_PATIENCE;
        begin(balance, balance->mix);
    }
}

/* The CPU may be a thousand times slower on a loop that has not been measured. */
static bool is_too_bold(const struct mc_balance *balance, const struct mc_launch_kind *kind,
                        bool is_new)
{
    int cpu = balance->members - 1;
    const struct mc_launch_kind *detour = balance->laps.detour.first;
    bool is_known = detour ? detour->is_minor && !is_new : kind->first_round < balance->rounds;
    return balance->has_cpu && !is_known && balance->shares[cpu] > FAR_BEHIND * balance->guess[cpu];
}

bool mc_balance_launch(struct mc_balance *balance, struct mc_launch_kind *kind, long iterations,
                       double *shares)
{
    bool is_new = kind->launch == 0;
    enum mc_lap_event event =
        mc_count_in_lap(&balance->laps, kind, iterations, balance->stage != MC_SETTLED);
    bool has_joined_late = !is_new && kind->first_round == balance->rounds &&
                           balance->stage != MC_BALANCING && !balance->laps.detour.first;
    if (event == MC_LAPS_START_ANEW || has_joined_late) {
        balance->patience = 0;
        begin(balance, balance->guess);
    } else if (event == MC_LAP_HAS_ENDED) {
        end_lap(balance);
    }
    if (is_new)
        kind->first_round = balance->rounds;
    copy_shares(balance, shares,
                is_too_bold(balance, kind, is_new) ? balance->guess : balance->shares);
    return balance->stage == MC_BALANCING;
}
