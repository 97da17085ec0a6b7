/* Keeps the user's macros out of generated host text. */
#ifndef CODEGEN_HOST_SHIELD_H
#define CODEGEN_HOST_SHIELD_H

#include "parser/parser.h"

/* The text, whole lines, between lines that switch off the user's macros that would change it. */
const char *shield_from_macros(const struct unit *unit, const char *text);

#endif
