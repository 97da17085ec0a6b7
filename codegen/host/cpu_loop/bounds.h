/* Host text for the headers of a nest's levels. Level 0 has the locals NEST_FIRST, NEST_STEP and
 * NEST_COUNT; a deeper level has the same names, followed by its number. */
#ifndef CODEGEN_HOST_CPU_LOOP_BOUNDS_H
#define CODEGEN_HOST_CPU_LOOP_BOUNDS_H

#include "analysis/nest.h"
#include "support/text.h"

/* One of those locals, or any other that each level has. */
const char *level_local(struct arena *arena, const char *name, int depth);

/* Declares the level's locals, from its header. */
void print_bounds(struct text *out, const struct unit *unit, const struct nest *nest, int depth);

/* Expressions for the level's step, and for its index after `trips` steps. */
const char *step_text(struct arena *arena, const struct nest *nest, int depth);
const char *index_text(struct arena *arena, const struct nest *nest, int depth, const char *trips);

/* The type's name without qualifiers, and for a number without any typedef or tag. */
const char *plain_type_text(struct arena *arena, const struct type *type, const char *name);

#endif
