#include "ir/loop.h"

#include "ir/build.h"

struct ir_array *array_of_var(const struct ir_loop *loop, const struct ir_var *var)
{
    VEC_EACH (array, loop->arrays)
        if ((*array)->var == var)
            return *array;
    return NULL;
}

int index_of_array(const struct ir_loop *loop, const struct ir_array *array)
{
    int index = 0;
    while (loop->arrays.items[index] != array)
        index++;
    return index;
}

bool array_is_reduced(const struct ir_loop *loop, const struct ir_array *array)
{
    VEC_EACH (reduction, loop->reductions)
        if (reduction->array == array)
            return true;
    return false;
}

const struct ir_expr *whole_array(struct arena *arena, const struct ir_array *array,
                                  const struct ir_type *type)
{
    const struct ir_type *pointer = ir_pointer_to(arena, ir_stored_type(type));
    return ir_index(arena, ir_cast(arena, pointer, ir_use(arena, array->var)),
                    ir_int(arena, &ir_i32, 0));
}
