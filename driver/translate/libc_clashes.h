/* A program may define its own `read` or `time`, with another meaning than the C library's. That is
 * harmless until a GPU's driver is loaded, which would then call it. So such a symbol gets hidden
 * visibility, and only the program sees it. */
#ifndef DRIVER_TRANSLATE_LIBC_CLASHES_H
#define DRIVER_TRANSLATE_LIBC_CLASHES_H

#include "driver/options/options.h"
#include "parser/parser.h"

/* Lines for the end of the host file. */
const char *hide_libc_clashes(const struct options *options, const struct unit *unit);

#endif
