/* OpenMP to mesicc's own language, as preprocessed text that is then parsed again.
 *
 * A construct that mesicc takes over becomes a block that declares its private copies, and each of
 * its loops gets `#pragma mc parallel for`. So every later stage sees plain C with one kind of
 * annotation. Line markers keep all of the user's tokens on their lines. */
#ifndef CODEGEN_OPENMP_LOWERING_H
#define CODEGEN_OPENMP_LOWERING_H

#include "analysis/openmp/teams.h"

/* Null if nothing changes. */
const char *lower_openmp(const struct unit *unit, const struct teams *teams);

/* For the end of the host file: what its functions need of a team, for other files to ask, and the
 * questions of its own regions. See rt/mc_team.h. */
const char *team_needs_text(const struct unit *unit, const struct teams *teams);

#endif
