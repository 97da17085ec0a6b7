/* Carries out a plan. The kernel's `suits` holds all that the plan and its passes assume. */
#ifndef KERNEL_PASSES_BUILD_H
#define KERNEL_PASSES_BUILD_H

#include "kernel/kernel.h"
#include "kernel/plan/plan.h"

struct kernel *build_kernel(const struct plan *plan, const char *name);

#endif
