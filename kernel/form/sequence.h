/* The forms that a loop gets, and the order of the transforms that make them. */
#ifndef KERNEL_FORM_SEQUENCE_H
#define KERNEL_FORM_SEQUENCE_H

#include "kernel/form/form.h"

/* The form that assumes nothing. Returns what keeps the loop from a device, or null. */
const char *plain_form(const struct accesses *accesses, struct form *form);

typedef VEC(const struct form *) form_list;

/* Faster ones for arrays that do not overlap, best first. All but the last suit only some sizes.
 * There are none if the loop's private variables always need scratch memory. */
form_list optimised_forms(const struct form *plain);

/* One with a larger grid than the plain form's, for arrays that overlap only their overwriters
 * (kernel/form/in_place.h); or null. */
const struct form *in_place_form(const struct form *plain);

#endif
