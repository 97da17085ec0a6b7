/* How host code tells libmc where its static and local variables lie, so that they can be objects
 * with a known extent and a known end, as allocations are. */
#ifndef MC_VARIABLES_H
#define MC_VARIABLES_H

#include "mc_guard.h"

enum mc_residence {
    MC_RESIDENT, /* Host code guards it, so it may stay on a device. */
    MC_TRANSIENT /* Only its extent is declared: it comes home, and is forgotten, at each launch. */
};

/* The linker gathers these in the section mc_statics. Several units may declare one variable. */
struct mc_static {
    const volatile void *start;
    unsigned long size;
    long residence;
};

#define MC_STATIC(name, residence)                                 \
    static const struct mc_static mc_static_##name __attribute__(( \
        __used__, __section__("mc_statics"), __aligned__(8))) = {&name, sizeof name, residence}

/* Each thread's locals form a stack. Leaving one drops it, with its device copies, and all that
 * were entered after it, which only a longjmp leaves behind. Entering one drops any that it
 * overlaps. The address is an integer because the variable may hold no value yet.
 * Both are cheap for a local that no launch has used. */
long mc_enter_local(unsigned long start, unsigned long size, enum mc_residence residence);
void mc_leave_local(const long *entered);

#define MC_LOCAL(name, residence)                           \
    const long mc_local_##name MC_ON_EXIT(mc_leave_local) = \
        mc_enter_local((unsigned long)&name, sizeof name, residence)

#endif
