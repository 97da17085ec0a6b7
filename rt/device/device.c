#include "rt/device/device.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

enum mc_status mc_device_error(struct mc_device *device, enum mc_status status, const char *format,
                               ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = mc_format_list(format, arguments);
    va_end(arguments);
    mc_free(__atomic_exchange_n(&device->error, message, __ATOMIC_ACQ_REL));
    return status;
}

char *mc_take_error(struct mc_device *device)
{
    return __atomic_exchange_n(&device->error, NULL, __ATOMIC_ACQ_REL);
}

/* A driver would bring a second C library into such a program, and crash in it. */
static bool is_linked_statically(void)
{
    const ElfW(Phdr) *headers = mc_pointer((long)getauxval(AT_PHDR));
    for (unsigned long i = 0; i < getauxval(AT_PHNUM); i++)
        if (headers[i].p_type == PT_INTERP)
            return false;
    return true;
}

enum mc_status mc_open_library(struct mc_device *device, const char *name,
                               const struct mc_symbol *symbols, int count, void **library)
{
    if (is_linked_statically())
        return mc_device_error(device, MC_MISSING, "a program linked with -static cannot load %s",
                               name);
    *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!*library)
        return mc_device_error(device, MC_MISSING, "no driver library: %s", dlerror());
    for (int i = 0; i < count; i++) {
        void *address = dlsym(*library, symbols[i].name);
        if (!address)
            return mc_device_error(device, MC_FAILED, "%s is too old: it has no %s", name,
                                   symbols[i].name);
        memcpy(symbols[i].function, &address, sizeof address);
    }
    return MC_OK;
}
