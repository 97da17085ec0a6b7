/* This process as one rank of several, by what their launcher has put in the environment. */
#ifndef RT_SESSION_RANKS_H
#define RT_SESSION_RANKS_H

#include "rt/support/base.h"

enum { MC_NO_RANK = -1 };

/* Each gives MC_NO_RANK if no launcher started this process. */
int mc_global_rank(void);
int mc_local_rank(void); /* Among those on its machine. */

/* A file that this process will write at its end. Other ranks may have been given the same path. */
struct mc_report_file;

/* Called at the start. The path still holds if the program changes its folder. */
struct mc_report_file *mc_reserve_report(const char *path);

/* That path; or, if a lower rank has it too, the same with this rank before its extension. */
const char *mc_report_path(const struct mc_report_file *report);

#endif
