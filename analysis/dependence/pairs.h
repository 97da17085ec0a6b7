/* What decides which pairs of accesses are worth a question. */
#ifndef ANALYSIS_DEPENDENCE_PAIRS_H
#define ANALYSIS_DEPENDENCE_PAIRS_H

#include "analysis/dependence/meeting.h"

bool same_place(const struct access *a, const struct access *b);

/* Whether an earlier access does the same to the same place, in the same iterations. */
bool repeats_earlier_access(const struct accesses *accesses, const struct access *access);

/* Whichever of two such stores is last, the result is the same. */
bool store_alike(const struct accesses *accesses, const struct access *a, const struct access *b);

#endif
