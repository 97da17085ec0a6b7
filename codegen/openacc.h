/* OpenACC's `private(p[0:n])` gives each iteration its own memory behind a pointer. That is an
 * array declared in the loop's body, which hides the pointer, so the text is patched to say so. */
#ifndef CODEGEN_OPENACC_H
#define CODEGEN_OPENACC_H

#include "parser/parser.h"

/* The preprocessed text, to be parsed again; or null if no loop has such a clause. */
const char *declare_private_sections(const struct unit *unit);

#endif
