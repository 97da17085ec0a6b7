/* Questions that build systems ask of a compiler, such as --version and -dumpmachine. */
#ifndef DRIVER_QUERY_H
#define DRIVER_QUERY_H

#include "driver/job.h"

/* The Makefile reads this line. */
#define MESICC_VERSION "0.1.0"

bool answer_query(struct job *job);

#endif
