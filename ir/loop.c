#include "ir/loop.h"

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
