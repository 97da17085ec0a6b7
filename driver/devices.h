/* `mesicc devices`: what a built program would find on this machine. The runtime's own back ends
 * are asked, so the names and the order are those that MC_DEVICE means. */
#ifndef DRIVER_DEVICES_H
#define DRIVER_DEVICES_H

#include "support/diag.h"

bool print_devices(struct arena *arena, struct diag *diag);

#endif
