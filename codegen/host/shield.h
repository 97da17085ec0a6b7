/* Keeps the user's macros out of generated host text. */
#ifndef CODEGEN_HOST_SHIELD_H
#define CODEGEN_HOST_SHIELD_H

#include "codegen/host/macros.h"

/* The text, whole lines, between lines that switch off the user's macros that would change it. */
const char *shield_from_macros(struct arena *arena, const struct macros *macros, const char *text);

#endif
