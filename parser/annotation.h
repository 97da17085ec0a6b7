/* Puts directives into a finished tree and takes them out, for loops whose pragma was written for
 * another compiler, or is missing. The unit's list of parallel loops follows. */
#ifndef PARSER_ANNOTATION_H
#define PARSER_ANNOTATION_H

#include "parser/parser.h"

/* A parallel for with no pragma and no clauses, not yet in the tree. Its `tokens` are empty. */
struct directive *imply_directive(struct arena *arena, struct stmt *loop, struct symbol *function,
                                  enum standard standard);

/* The nearest parallel for that holds the statement, or null. */
struct directive *parallel_loop_around(const struct stmt *stmt);

/* It takes the place of its body, which then lies inside it. */
void attach_directive(struct unit *unit, struct directive *directive);

/* Its body takes its place, and means what it would without the pragma. */
void detach_directive(struct unit *unit, struct directive *directive);

#endif
