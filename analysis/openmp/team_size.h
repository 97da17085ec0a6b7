/* What a program does with the result of omp_get_num_threads. Many only report it, and that is no
 * reason to keep a team. */
#ifndef ANALYSIS_OPENMP_TEAM_SIZE_H
#define ANALYSIS_OPENMP_TEAM_SIZE_H

#include "parser/parser.h"

enum size_use {
    SIZE_PRINTED,
    SIZE_HANDED_ON, /* To a function, or to other files, after the region. */
    SIZE_COMPUTED_WITH,
};

/* For a call that `stmt` holds. `region` is the team's statement, or null in a called function. */
enum size_use find_size_use(const struct unit *unit, const struct stmt *region,
                            const struct stmt *stmt, const struct expr *call);

/* Whether every thread puts the same into a sum, as `threads++` does under `reduction(+: threads)`.
 * The sum then grows with the team. */
bool counts_threads(const struct directive *team, const struct expr *expr);

#endif
