/* Dependences between the iterations of a loop, found with isl.
 *
 * A race is an error only where it is proved: two accesses that certainly run meet in different
 * iterations, for all values of the loop's parameters that give it enough iterations. Whatever
 * merely may meet is trusted, since the pragma promises that it does not. */
#ifndef ANALYSIS_DEPENDENCE_H
#define ANALYSIS_DEPENDENCE_H

#include "analysis/access.h"
#include "analysis/nest.h"

/* Reports proved races in every parallel IR_FOR, and map clauses whose direction the accesses
 * contradict. Returns false if it reported any. Gives the nest a serial reason if only the data
 * could keep its iterations from all updating one element, and has the launch test that
 * `h[key % m]` has a place for each iteration. */
bool check_dependences(struct unit *unit, struct nest *nest, struct ir_loop *loop,
                       const struct accesses *accesses);

/* Whether the launch should test the array, since its accesses may meet across iterations for some
 * values of the parameters, as in a[i] = a[i + k]. */
bool array_is_unproven(const struct accesses *accesses, const struct ir_array *array);

#endif
