/* Whether a file with no annotation is worth its guards.
 *
 * Guards let data stay on the device while such a file's code runs, but the C compiler takes
 * several times as long over them. A file that goes without is unknown code, as a `.c` file is:
 * that may cost copies, never a result. */
#ifndef ANALYSIS_HOST_BUDGET_H
#define ANALYSIS_HOST_BUDGET_H

#include "parser/parser.h"

bool is_worth_guarding(const struct unit *unit);

#endif
