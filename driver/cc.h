/* The C compiler, and the flags that it needs from us. A direct build and an emitted Makefile both
 * take them from here, so that they make the same program. */
#ifndef DRIVER_CC_H
#define DRIVER_CC_H

#include "driver/job.h"

/* The compiler that --cc or MESICC_CC names, or null; and the one to run, which is `cc` then. */
const char *chosen_cc(const struct job *job);
const char *cc_program(const struct job *job);

/* The start of a command: the compiler and the user's flags. */
string_list cc_command(const struct job *job);

/* These follow the user's flags, so that mc.h is found in the runtime's `folder`. */
string_list header_flags(const struct job *job, const char *folder);

/* These follow the user's flags: for a host file, and for a link with the runtime in `folder`. */
string_list host_flags(const struct job *job);
string_list runtime_link_flags(const struct job *job, const char *folder);

#endif
