/* Reads `#pragma omp` into the construct that parser/omp_construct.h describes. */
#ifndef PARSER_PRAGMA_OPENMP_H
#define PARSER_PRAGMA_OPENMP_H

#include "parser/syntax/state.h"

/* Gives the directive its kind and `openmp`, and its `collapse` or its atomic form. */
void read_openmp(struct parser *parser, struct directive *directive);

#endif
