/* mc.h: keeps data on the device across code that mesicc did not compile, and shares it with CUDA's
 * libraries. For C and C++; a library that mesicc linked also exports each function, for ctypes.
 *
 * Loops need none of this. In a program without mesicc's runtime, as one that cc built alone, the
 * calls do nothing and give 0, so the program is still the serial one.
 *
 * A translated file that includes this header goes on seeing current data with no call. Any other
 * code must call mc_to_host before it reads kept memory, and mc_to_device after it writes there. */
#ifndef MC_H
#define MC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MC_OPTIONAL __attribute__((__weak__, __visibility__("default")))

/* From now on these bytes may stay on the device, whatever code runs. Give a whole array: this is
 * also its extent. Keeping it again changes nothing. */
void mc_keep(const void *start, size_t bytes) MC_OPTIONAL;

/* Brings home the kept array that holds this address, and ends all that mc.h began for it. That
 * must happen before code that mesicc did not link frees the array. */
void mc_release(const void *start) MC_OPTIONAL;

/* Brings home what the device has written in any part of a kept array. */
void mc_to_host(const void *start, size_t bytes) MC_OPTIONAL;

/* Says that the host has written all of these bytes, so that the device's copy is stale. */
void mc_to_device(const void *start, size_t bytes) MC_OPTIONAL;

/* Keeps an array, and gives its address in the primary context of the CUDA device, which holds
 * until its release. Null if loops run on no CUDA device, or if that has no room.
 *
 * Whenever other code runs, the device's copy is current and no loop is at work on it. What that
 * code starts on the device, in any stream, ends before the next loop or copy begins. It may write
 * through the first kind of pointer, and only read through the second. */
void *mc_device_pointer(void *start, size_t bytes) MC_OPTIONAL;
const void *mc_device_input(const void *start, size_t bytes) MC_OPTIONAL;

/* The other way round: the array at `start` stands for `device_memory`, which stays yours, and
 * takes its contents. Gives 0, and changes nothing, if loops run on no CUDA device. */
int mc_adopt(void *start, size_t bytes, void *device_memory) MC_OPTIONAL;

#ifdef __cplusplus
}
#endif

/* A weak function is null where the linker found none. */
#define mc_keep(start, bytes) (mc_keep ? mc_keep(start, bytes) : ((void)(start), (void)(bytes)))
#define mc_release(start) (mc_release ? mc_release(start) : (void)(start))
#define mc_to_host(start, bytes) \
    (mc_to_host ? mc_to_host(start, bytes) : ((void)(start), (void)(bytes)))
#define mc_to_device(start, bytes) \
    (mc_to_device ? mc_to_device(start, bytes) : ((void)(start), (void)(bytes)))
#define mc_device_pointer(start, bytes)                  \
    (mc_device_pointer ? mc_device_pointer(start, bytes) \
                       : ((void)(start), (void)(bytes), (void *)0))
#define mc_device_input(start, bytes) \
    (mc_device_input ? mc_device_input(start, bytes) : ((void)(start), (void)(bytes), (void *)0))
#define mc_adopt(start, bytes, memory) \
    (mc_adopt ? mc_adopt(start, bytes, memory) : ((void)(start), (void)(bytes), (void)(memory), 0))

#endif
