/* A cache on disk of what a driver has built, in $XDG_CACHE_HOME/mesicc or ~/.cache/mesicc.
 *
 * An entry holds its whole key and a checksum, so neither a clash of names nor damage can give the
 * wrong code. It is renamed into place when complete. The folder is used only if it is the user's
 * own and closed to others. Whatever goes wrong counts as a miss. MC_CACHE=0 turns it off. */
#ifndef RT_DEVICE_OPENCL_CACHE_H
#define RT_DEVICE_OPENCL_CACHE_H

#include "rt/support/base.h"

/* Whether an entry could be kept, and so is worth making. */
bool mc_has_cache(void);

/* The contents, which the caller frees, or null. */
void *mc_cache_get(const char *key, size_t *size);
void mc_cache_put(const char *key, const void *contents, size_t size);

#endif
