/* The two forms of the profile. Numbers are printed from integers, so that the program's locale
 * cannot change them. */
#ifndef RT_PROFILE_OUTPUT_H
#define RT_PROFILE_OUTPUT_H

#include <stdio.h>

#include "rt/profile/profile.h"

void mc_print_profile_table(FILE *file);
void mc_print_profile_json(FILE *file);

static inline unsigned mc_shared_bytes_of(const struct mc_record *record)
{
    return record->kernel ? record->kernel->shared_bytes : 0;
}

/* In bytes for each second, or 0 if it is not known. */
static inline double mc_bandwidth_of(const struct mc_record *record)
{
    const bool is_known = !record->touches_unknown && record->seconds > 0;
    return is_known ? (double)record->touched_bytes / record->seconds : 0;
}

#endif
