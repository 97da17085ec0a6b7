/* What the code around a nest does with a variable that the nest makes private. Saying "live"
 * where in doubt costs a copy, and never a result. */
#ifndef ANALYSIS_NEST_LIVENESS_H
#define ANALYSIS_NEST_LIVENESS_H

#include "analysis/nest/check.h"

/* Whether the value that the variable has after the nest may be read. */
bool is_live_after(struct checker *checker, const struct symbol *symbol);

/* Whether the variable may have been given a value, other than as working space. */
bool may_hold_value(struct checker *checker, const struct symbol *symbol);

/* Whether it is a local that nothing sets but annotated loops. */
bool starts_undefined(struct checker *checker, const struct symbol *symbol);

/* Whether it is a static local of a callee or of the body, which code around the nest cannot name.
 */
bool is_out_of_reach(const struct checker *checker, const struct symbol *symbol);

#endif
