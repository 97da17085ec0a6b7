/* Tells the user what became of each OpenMP construct. */
#ifndef CODEGEN_OPENMP_REPORT_H
#define CODEGEN_OPENMP_REPORT_H

#include "analysis/openmp/teams.h"

/* For --explain: lines that each start with `file:line:`. */
const char *explain_teams(const struct unit *unit, const struct teams *teams);

/* For --require-gpu: an error for each loop that stays with the host compiler. */
void refuse_kept_loops(const struct unit *unit, const struct teams *teams);

#endif
