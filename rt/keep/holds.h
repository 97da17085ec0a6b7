/* Holds: what the calls of mc.h have asked for.
 *
 * Before code that mesicc did not compile runs, everything comes home but what is held. A hold only
 * spares its bytes then. Whatever else evicts a mirror still may, since its host memory is alive.
 *
 * A hold is shared once other code has its device address. It then owns that buffer, and at each
 * handing over its mirror is put back there and made current. So no other part of the runtime needs
 * to know that the address is fixed.
 * These need the runtime lock. */
#ifndef RT_KEEP_HOLDS_H
#define RT_KEEP_HOLDS_H

#include "rt/data/mirror.h"

struct mc_hold {
    struct mc_span span;
    struct mc_span object; /* It covers the span, and may have other holds. */
    bool is_foreign;       /* The hold made the object, whose end cannot be seen. */
    bool is_lost;          /* The device went away with some of it not yet home. */

    /* For a shared hold: the part of the object that lies in the buffer, from `offset`. */
    struct mc_buffer *buffer;
    struct mc_span window;
    long offset;
    bool is_written; /* Other code may write there. */
    bool is_adopted; /* The buffer's memory is the program's. */
};

/* The lowest hold that meets `span`, or null. It is valid until a hold begins or ends. */
struct mc_hold *mc_hold_in(struct mc_span span);
/* The span must meet no other hold. */
struct mc_hold *mc_begin_hold(struct mc_span span);
void mc_end_hold(struct mc_hold *hold);
void mc_end_holds_in(struct mc_span span); /* Whose memory has been freed. */

/* Gives a hold a fixed place on the first device. False if there is no room. */
bool mc_share_hold(struct mc_hold *hold);
void mc_share_adopted(struct mc_hold *hold, void *device_memory);

/* Makes the shared holds ready for other code. */
void mc_offer_shared(void);
/* That, and brings home all that is not held. */
void mc_evict_all_but_held(void);

/* At exit, when a caller that never released its memory may well have freed it. */
void mc_abandon_holds(void);
/* Before the mirrors are abandoned, as in the child of a fork that libmc did not see coming. */
void mc_note_lost_holds(void);
/* Stops the program if the host is about to read what it has lost. */
void mc_refuse_if_lost(struct mc_span span);

/* Guards must run while this is not 0, even if no mirror holds anything. */
extern long mc_shared_holds;

/* Other code may have started work on a shared buffer, which ours must not overtake. */
extern bool mc_others_may_be_busy;
void mc_wait_for_others(void);

static inline void mc_follow_others(void)
{
    if (mc_others_may_be_busy)
        mc_wait_for_others();
}

#endif
