#include "kernel/kernel.h"

#include "ir/walk.h"
#include "kernel/gpu.h"
#include "support/integer.h"

int64_t kernel_shared_bytes(const struct kernel *kernel)
{
    int64_t bytes = 0;
    VEC_EACH (array, kernel->shared)
        bytes += round_up((*array)->type->size, WIDEST_ACCESS);
    return bytes;
}

static bool add_private_bytes(struct ir_stmt *stmt, void *bytes)
{
    if (stmt->kind == IR_DECLARE &&
        (stmt->var->type->kind == IR_ARRAY || stmt->var->type->kind == IR_RECORD))
        *(int64_t *)bytes += stmt->var->type->size;
    return false;
}

int64_t kernel_private_bytes(const struct kernel *kernel)
{
    int64_t bytes = 0;
    ir_any_stmt(&kernel->body, add_private_bytes, &bytes);
    return bytes;
}
