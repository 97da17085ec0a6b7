#include "analysis/openmp/thread_memory.h"

#include "analysis/nest/syntax.h"
#include "analysis/openmp/sharing.h"

bool may_allocate(const struct expr *call)
{
    const struct symbol *callee = expr_called_function(call);
    if (is_one_of(library_callee(call), "malloc calloc realloc reallocarray alloca aligned_alloc "
                                        "memalign posix_memalign valloc mmap strdup omp_alloc"))
        return true;
    return call->type->kind == TYPE_POINTER &&
           (!callee || (!callee->body && !callee->in_system_header && !callee->is_builtin));
}

const struct symbol *thread_memory_at(const struct directive *team, const struct expr *pointer)
{
    if (!pointer || pointer->type->kind != TYPE_POINTER)
        return NULL;
    const struct symbol *variable = NULL;
    switch (pointer->kind) {
    case EXPR_BINARY:
        return thread_memory_at(team, pointer->binary.left);
    case EXPR_CONDITIONAL:
        variable = thread_memory_at(team, pointer->conditional.then);
        return variable ? variable : thread_memory_at(team, pointer->conditional.otherwise);
    case EXPR_CAST:
        if (pointer->cast.kind != CAST_ARRAY_DECAY)
            return thread_memory_at(team, pointer->cast.operand);
        variable = expr_root_variable(pointer->cast.operand);
        break;
    case EXPR_ADDRESS:
        variable = expr_root_variable(pointer->operand);
        break;
    default:
        break;
    }
    return variable && is_per_thread(team, variable) ? variable : NULL;
}
