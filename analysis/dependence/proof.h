/* Whether a loop's iterations depend on each other, where no pragma can be taken at its word.
 *
 * Each access is taken to run wherever it may: a test or a bound that is not affine is left out. So
 * where no two accesses meet, that is a proof. It rests on C's rule that a subscript stays within
 * its array's declared length. Different arrays are compared at the launch. */
#ifndef ANALYSIS_DEPENDENCE_PROOF_H
#define ANALYSIS_DEPENDENCE_PROOF_H

#include "analysis/access.h"
#include "analysis/dependence/meeting.h"

/* From the mildest. */
enum dependence_kind {
    DEPENDS_NEVER,
    DEPENDS_IF_ROWS_OVERLAP, /* As a[i * n + j] does only if j passes n. */
    DEPENDS_FOR_SOME_VALUES, /* As a[i] = a[i + k] does. */
    DEPENDS_PERHAPS,         /* Neither the compiler nor the launch can rule it out. */
    DEPENDS_ALWAYS,          /* Once the loops are long enough. */
};

struct dependence {
    enum dependence_kind kind;
    const struct access *write, *other;
};

/* The worst that one IR_FOR carries through one array. A loop that `is_declared` independent is
 * believed about subscripts that are not affine, such as a[index[i]]. */
struct dependence find_dependence(const struct accesses *accesses, const struct ir_stmt *loop,
                                  const struct ir_array *array, bool is_declared);

/* The same through any array. */
struct dependence worst_dependence(const struct accesses *accesses, const struct ir_stmt *loop,
                                   bool is_declared);

/* An invariant ir_bool under which the loop carries no dependence through the array, or null. */
const struct ir_expr *when_independent(const struct accesses *accesses, const struct ir_stmt *loop,
                                       const struct ir_array *array);

/* Whether both have one subscript that follows the loop's index, and so cannot meet. This common
 * case needs no isl. */
bool share_index_subscript(struct pair pair);

#endif
