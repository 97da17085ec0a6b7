/* The device code of a translation unit, as the text of NAME.cu or NAME.cl.
 *
 * One printer walks the kernel IR. What differs between languages is in a dialect's table and in
 * its prelude, of which a file holds only the pieces that it uses. */
#ifndef CODEGEN_DEVICE_DEVICE_FILE_H
#define CODEGEN_DEVICE_DEVICE_FILE_H

#include "kernel/kernel.h"

struct dialect;
extern const struct dialect cuda_dialect, opencl_dialect;

/* Each kernel keeps its name. Loops without kernels are left out. */
const char *print_device_file(struct arena *arena, const compiled_loop_list *loops,
                              const struct dialect *dialect, const char *source_name,
                              bool marks_lines);

/* What a launch must know of the printed kernels: see struct mc_kernel and struct mc_loop. */
int64_t kernel_exchange_bytes(const struct kernel *kernel);
bool loop_asserts(const struct ir_loop *loop);

#endif
