/* Reads `#pragma acc`. The program means what it does with these pragmas ignored, so a pragma only
 * says which loops to try and what extents arrays have, and none can fail a build. */
#ifndef PARSER_PRAGMA_OPENACC_H
#define PARSER_PRAGMA_OPENACC_H

#include "parser/syntax/state.h"

void read_openacc(struct parser *parser, struct directive *directive);

#endif
