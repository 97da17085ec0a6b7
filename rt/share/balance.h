/* Chooses the shares. All loops get the same, so those that use the same arrays cut them alike.
 *
 * First it balances: it times each device's part, copies included, and moves the cut until they
 * end together. But sharing has costs that no part shows, so next it times whole laps of each
 * device alone that might win, and of that mix. Then it settles on the fastest, measures nothing
 * and moves no cut, until the program does something new or a long time has passed. */
#ifndef RT_SHARE_BALANCE_H
#define RT_SHARE_BALANCE_H

#include "rt/session/session.h"
#include "rt/share/laps.h"

enum { MC_TRIAL_LAPS = 13 }; /* At most. */

/* Start one zeroed, but for the fields up to `guess`, and the two functions of `laps`. */
struct mc_balance {
    int members;
    bool has_cpu; /* As the last member. */
    double guess[MC_MAX_DEVICES];
    struct mc_laps laps;

    enum { MC_BALANCING, MC_TRYING, MC_SETTLED } stage;
    double shares[MC_MAX_DEVICES];
    double began_at, settled_until;
    int calibrations; /* How many times it has begun to balance, */
    int patience;     /* and how often its rest has been doubled since the program changed. */
    int lap;          /* In this round or trial. */

    long rounds, first_round;
    struct mc_rate {
        /* In this lap: how long its loops would have taken alone, and how long its parts took. */
        double in_lap, busy;
        long parts;
        /* In this round, of `in_lap` for each iteration: the least or 0, and the sum when warm. */
        double least, warm;
        int warm_laps;
        double alone; /* The same at best, from the last round that gave it a share; or 0. */
    } rates[MC_MAX_DEVICES];
    double mix[MC_MAX_DEVICES];

    int trial, best;                        /* A member, or `members` for the mix. */
    double costs[MC_TRIAL_LAPS], best_cost; /* Seconds for each iteration. */
};

/* Gives a launch its shares. Returns whether its parts should be timed. */
bool mc_balance_launch(struct mc_balance *balance, struct mc_launch_kind *kind, long iterations,
                       double *shares);

/* Takes, for each member, the fraction of the launch that it ran and how long it took. */
void mc_report_parts(struct mc_balance *balance, const double *fractions, const double *seconds);

#endif
