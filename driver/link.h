/* The last step: objects, libraries and the runtime become a program or a shared library. */
#ifndef DRIVER_LINK_H
#define DRIVER_LINK_H

#include "driver/job.h"

bool link_objects(struct job *job, string_list objects, const char *output);

#endif
