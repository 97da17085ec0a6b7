/* Vetting: which loops of a program that was written for another compiler run in parallel.
 *
 * Such a pragma is evidence, not a promise. From the outside in, each loop goes through the
 * analyses on trial. One that fails loses its directive, which leaves the serial loop, and the
 * loops inside it are tried in its stead, annotated or not.
 * Leaves: only directives that compile without an error; a warning for each annotation that was
 *         wrong; a remark for each loop that was tried and stays serial. */
#ifndef KERNEL_VET_VET_H
#define KERNEL_VET_VET_H

#include "kernel/kernel.h"

struct unit;

void vet_loops(struct unit *unit);

/* For a vetted loop: has each launch test the dependences that hang on its values, and makes serial
 * the inner loops that are not proved independent. */
void leave_doubts_to_launch(const struct compiled_loop *compiled);

#endif
