/* The modules in which the tuner hands over kernels to try. They are numbered from 1. */
#ifndef RT_TUNE_MODULES_H
#define RT_TUNE_MODULES_H

#include "rt/device/device.h"

/* Each is in the file whose path is the prefix and its number. */
void mc_load_modules(const struct mc_device *device, const char *prefix, int first, int count);

/* Null if it did not load. */
void *mc_loaded_module(int number);

#endif
