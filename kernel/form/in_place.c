#include "kernel/form/in_place.h"

/* Whether the two would be one place if their outermost pointers were equal. */
static bool take_same_path(const struct accesses *accesses, const struct access *a,
                           const struct access *b)
{
    if (!a || !b || !a->has_offset || !b->has_offset || a->may_wrap || b->may_wrap ||
        a->size != b->size || !poly_equal(a->offset, b->offset) || !a->row != !b->row)
        return false;
    return !a->row ||
           take_same_path(accesses, row_pointer_read(accesses, a), row_pointer_read(accesses, b));
}

/* The array whose element the read's statement assigns, if that is at the same place. */
static const struct ir_array *written_alike(const struct accesses *accesses,
                                            const struct access *read)
{
    VEC_EACH (write, accesses->list)
        if (write->stmt == read->stmt && write->writes && !write->is_atomic &&
            take_same_path(accesses, read, write))
            return write->array;
    return NULL;
}

static const struct ir_array *overwriter_of(const struct accesses *accesses,
                                            const struct ir_array *array)
{
    const struct ir_array *overwriter = NULL;
    VEC_EACH (access, accesses->list) {
        if (access->array != array)
            continue;
        const struct ir_array *written = access->writes ? NULL : written_alike(accesses, access);
        if (!written || (overwriter && overwriter != written))
            return NULL;
        overwriter = written;
    }
    return overwriter;
}

void find_overwriters(const struct accesses *accesses)
{
    VEC_EACH (array, accesses->loop->arrays) {
        const struct ir_array *overwriter = overwriter_of(accesses, *array);
        /* Two declared variables never overlap. */
        if (overwriter && !(array_is_declared(overwriter) && array_is_declared(*array)))
            (*array)->overwriter = overwriter;
    }
}
