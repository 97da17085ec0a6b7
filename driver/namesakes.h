/* A program may define its own `read` or `time`, with another meaning than the C library's. That is
 * harmless until a GPU's driver is loaded, which would then call it. Hidden, it serves the program
 * alone. */
#ifndef DRIVER_NAMESAKES_H
#define DRIVER_NAMESAKES_H

#include "driver/options.h"
#include "parser/parser.h"

/* Lines for the end of the host file. */
const char *hide_namesakes(const struct options *options, const struct unit *unit);

#endif
