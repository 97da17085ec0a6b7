/* Which settings to try next. This is arithmetic alone: the same seed and times give the same
 * choices, so a recorded search can be replayed (bench/tuning/).
 *
 * A guided search starts from the cost model's order. The model errs alike for settings that are
 * alike, so each time corrects the estimates of its neighbours, as a Gaussian process does. The
 * next setting is the one that could be fastest: that is beside the best so far, until nothing
 * there promises more than some unexplored place does. */
#ifndef DRIVER_TUNE_EXPLORER_H
#define DRIVER_TUNE_EXPLORER_H

#include "kernel/tuning.h"

enum strategy { STRATEGY_GUIDED, STRATEGY_RANDOM, STRATEGY_EXHAUSTIVE };

/* A guided search picks a wave of four settings at a time, and plans to try one in ten. */
enum { GUIDED_WAVE = 4, GUIDED_SHARE = 10 };

struct explorer;

/* The candidates come cheapest first, and outlive it. */
struct explorer *new_explorer(struct arena *arena, const struct candidate *candidates, int count,
                              enum strategy strategy, uint64_t seed);

/* A candidate that has been neither picked nor timed; -1 if there is none. */
int pick_candidate(struct explorer *explorer);

/* Takes infinity for one that failed. It need not have been picked. */
void learn_time(struct explorer *explorer, int candidate, double seconds);

#endif
