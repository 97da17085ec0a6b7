/* What decides which pairs of accesses are worth a question. */
#ifndef ANALYSIS_DEPENDENCE_PAIRS_H
#define ANALYSIS_DEPENDENCE_PAIRS_H

#include "analysis/access.h"

/* Whether they have the same size and the same address, as polynomials. */
bool same_place(const struct access *a, const struct access *b);

/* Whether an earlier access does the same to the same place, in the same iterations. */
bool repeats_earlier_access(const struct accesses *accesses, const struct access *access);

/* Whether both store one invariant value, so that their order cannot matter. */
bool store_alike(const struct accesses *accesses, const struct access *a, const struct access *b);

#endif
