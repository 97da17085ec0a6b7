/* OpenACC's runtime functions, for programs built with --from=openacc.
 *
 * The program means what it does on one host thread, and libmc moves its data as loops need it. So
 * to these functions there is one device, which shares the host's memory and is never busy. */
#ifndef MC_OPENACC_H
#define MC_OPENACC_H

#include <stddef.h>

typedef enum acc_device_t {
    acc_device_current = -1,
    acc_device_none = 0,
    acc_device_default = 1,
    acc_device_host = 2,
    acc_device_not_host = 4,
    acc_device_nvidia = 5,
    acc_device_radeon = 8
} acc_device_t;

typedef enum acc_device_property_t {
    acc_property_memory = 1,
    acc_property_free_memory = 2,
    acc_property_name = 0x10001,
    acc_property_vendor = 0x10002,
    acc_property_driver = 0x10003
} acc_device_property_t;

enum { acc_async_noval = -1, acc_async_sync = -2, acc_async_default = -3 };

/* clang-format off */
#define MC_ACC(type, name, parameters, body) static __inline__ type name parameters { body; }

MC_ACC(int, acc_get_num_devices, (acc_device_t mc_type), return mc_type != acc_device_none)
MC_ACC(acc_device_t, acc_get_device_type, (void), return acc_device_host)
MC_ACC(int, acc_get_device_num, (acc_device_t mc_type), return 0)
MC_ACC(void, acc_set_device_type, (acc_device_t mc_type), return)
MC_ACC(void, acc_set_device_num, (int mc_number, acc_device_t mc_type), return)
MC_ACC(size_t, acc_get_property, (int mc_number, acc_device_t mc_type, acc_device_property_t mc_what), return 0)
MC_ACC(const char *, acc_get_property_string, (int mc_number, acc_device_t mc_type, acc_device_property_t mc_what), return "mesicc")
MC_ACC(void, acc_init, (acc_device_t mc_type), return)
MC_ACC(void, acc_shutdown, (acc_device_t mc_type), return)
#define acc_init_device acc_set_device_num
#define acc_shutdown_device acc_set_device_num

/* A macro, so that a loop that asks can still run on a device. */
#define acc_on_device(type) ((type) == acc_device_host)

MC_ACC(int, acc_async_test, (int mc_queue), return 1)
MC_ACC(int, acc_async_test_all, (void), return 1)
MC_ACC(int, acc_get_default_async, (void), return acc_async_noval)
MC_ACC(void, acc_set_default_async, (int mc_queue), return)
MC_ACC(void, acc_wait, (int mc_queue), return)
MC_ACC(void, acc_wait_async, (int mc_queue, int mc_waiter), return)
MC_ACC(void, acc_wait_all, (void), return)
MC_ACC(void, acc_wait_all_async, (int mc_waiter), return)
MC_ACC(int, acc_wait_any, (int mc_count, int *mc_queues), while (mc_count-- > 0 && mc_queues[mc_count] == acc_async_sync) {} return mc_count)
#define acc_async_wait acc_wait
#define acc_async_wait_all acc_wait_all

MC_ACC(void *, acc_malloc, (size_t mc_bytes), return __builtin_malloc(mc_bytes))
MC_ACC(void, acc_free, (void *mc_data), __builtin_free(mc_data))
/* Macros too, so that freeing an array does not first bring it home. */
#define acc_malloc(bytes) __builtin_malloc(bytes)
#define acc_free(data) __builtin_free(data)

MC_ACC(void *, acc_deviceptr, (void *mc_data), return mc_data)
MC_ACC(int, acc_is_present, (const void *mc_data, size_t mc_bytes), return 1)
MC_ACC(void *, acc_copyin, (const void *mc_data, size_t mc_bytes), return (void *)mc_data)
MC_ACC(void, acc_copyout, (const void *mc_data, size_t mc_bytes), return)
MC_ACC(void, acc_copyout_async, (const void *mc_data, size_t mc_bytes, int mc_queue), return)
MC_ACC(void, acc_attach, (void *mc_pointer), return)
MC_ACC(void, acc_attach_async, (void *mc_pointer, int mc_queue), return)
MC_ACC(void, acc_memcpy_d2d, (void *mc_to, const void *mc_from, size_t mc_bytes, int mc_to_device, int mc_from_device), __builtin_memmove(mc_to, mc_from, mc_bytes))
MC_ACC(void, acc_memcpy_d2d_async, (void *mc_to, const void *mc_from, size_t mc_bytes, int mc_to_device, int mc_from_device, int mc_queue), __builtin_memmove(mc_to, mc_from, mc_bytes))
MC_ACC(void, acc_memcpy_device, (void *mc_to, const void *mc_from, size_t mc_bytes), __builtin_memmove(mc_to, mc_from, mc_bytes))
MC_ACC(void, acc_memcpy_device_async, (void *mc_to, const void *mc_from, size_t mc_bytes, int mc_queue), __builtin_memmove(mc_to, mc_from, mc_bytes))
/* clang-format on */
#undef MC_ACC

/* A second address for the same data cannot be had in shared memory. */
__attribute__((__error__("mesicc places device copies itself: remove this call, and use the host's "
                         "address throughout"))) void
acc_map_data(void *mc_data, void *mc_copy, size_t mc_bytes);

#define acc_hostptr acc_deviceptr
#define acc_unmap_data acc_deviceptr
#define acc_create acc_copyin
#define acc_pcopyin acc_copyin
#define acc_pcreate acc_copyin
#define acc_present_or_copyin acc_copyin
#define acc_present_or_create acc_copyin
#define acc_delete acc_copyout
#define acc_copyout_finalize acc_copyout
#define acc_delete_finalize acc_copyout
#define acc_update_device acc_copyout
#define acc_update_self acc_copyout
#define acc_copyin_async acc_copyout_async
#define acc_create_async acc_copyout_async
#define acc_delete_async acc_copyout_async
#define acc_copyout_finalize_async acc_copyout_async
#define acc_delete_finalize_async acc_copyout_async
#define acc_update_device_async acc_copyout_async
#define acc_update_self_async acc_copyout_async
#define acc_detach acc_attach
#define acc_detach_finalize acc_attach
#define acc_detach_async acc_attach_async
#define acc_detach_finalize_async acc_attach_async
#define acc_memcpy_to_device acc_memcpy_device
#define acc_memcpy_from_device acc_memcpy_device
#define acc_memcpy_to_device_async acc_memcpy_device_async
#define acc_memcpy_from_device_async acc_memcpy_device_async

#endif
