/* --emit: a folder of generated sources that builds without mesicc.
 *
 *   NAME.host.c, NAME.cu, NAME.cl   for each translated source
 *   Makefile
 *   runtime/                        libmc.a and its headers
 *   inputs/                         the user's headers, plain sources, objects and libraries
 *
 * Nothing in it depends on the time, on the GPU present or on where the folder lies. */
#ifndef DRIVER_EMIT_EMIT_H
#define DRIVER_EMIT_EMIT_H

#include "driver/job.h"

bool emit_sources(struct job *job);

#endif
