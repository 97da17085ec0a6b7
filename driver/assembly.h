/* -S for a translated source. Its assembly includes the device code from files that are about to be
 * removed, so their bytes are written out in it. */
#ifndef DRIVER_ASSEMBLY_H
#define DRIVER_ASSEMBLY_H

#include "codegen/host/host_file.h"
#include "driver/job.h"

/* `command` compiles the host file, and lacks only the step and the output. */
bool write_assembly(struct job *job, string_list command, struct device_files embedded,
                    const char *output);

#endif
