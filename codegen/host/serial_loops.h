/* A loop whose annotation was wrong is plain host code. It only tells the profile that it ran, and
 * why it ran there. */
#ifndef CODEGEN_HOST_SERIAL_LOOPS_H
#define CODEGEN_HOST_SERIAL_LOOPS_H

#include "codegen/host/rewrite.h"

void write_serial_counts(struct rewrite *rewrite, const struct unit *unit);
void print_serial_loops(struct text *out, const struct unit *unit);

#endif
