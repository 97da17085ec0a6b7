/* The devices that share loops. They are numbered: the accelerators first, as in mc_devices, and
 * then the CPU if MC_DEVICE names it. Shares are fractions, one for each, that add up to 1. */
#ifndef RT_SHARE_MEMBERS_H
#define RT_SHARE_MEMBERS_H

#include "rt/session/session.h"

static inline int mc_member_count(void)
{
    return mc_device_count + mc_cpu_was_chosen();
}

/* Null for the CPU. */
static inline struct mc_device *mc_member_device(int member)
{
    return member < mc_device_count ? &mc_devices[member] : NULL;
}

/* Scales weights to shares. Returns false if they are all 0. */
bool mc_normalise_shares(double *shares, int count);
int mc_largest_share(const double *shares, int count);

/* Shares by the devices' sizes, for a start. */
void mc_guess_shares(double *shares);

/* The next launch's shares by MC_SHARES. Returns false if that is unset. */
bool mc_next_fixed_shares(double *shares);

#endif
