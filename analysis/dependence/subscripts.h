/* Recovers subscripts from offsets, since isl cannot multiply: i * n + j becomes i at stride n and
 * j at stride 1. Equal subscripts give equal offsets whatever n is, which is all that the proof of
 * a race needs. The converse holds if each subscript stays within its row. */
#ifndef ANALYSIS_DEPENDENCE_SUBSCRIPTS_H
#define ANALYSIS_DEPENDENCE_SUBSCRIPTS_H

#include "analysis/dependence/affine.h"

/* Where the two accesses touch a common byte by having the same subscripts. */
isl_set *same_element(const struct side *a, const struct side *b);

/* Whether unequal subscripts may yet give equal offsets, as in a[i * n + j] with j past n. */
bool has_variable_stride(struct arena *arena, const struct access *access);

/* An invariant ir_bool under which that is not so of any two accesses to the array, or null. */
const struct ir_expr *rows_stay_apart(const struct accesses *accesses,
                                      const struct ir_array *array);

#endif
