/* Advice on how data lies in memory. A GPU is fast where neighbouring threads touch neighbouring
 * addresses, since it fetches memory for 32 of them at once, in pieces of 32 bytes. */
#include "kernel/advice/advice.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_shared_by_neighbours(const struct plan *plan, const struct access *access)
{
    VEC_EACH (loop, access->loops)
        if (is_spread(&plan->lanes, *loop) && plan->lanes.are_neighbours)
            return true;
    return false;
}

/* The loop around the access that takes it from one element to the next, or null. */
static const struct ir_stmt *loop_along_memory(const struct form *form, const struct access *access)
{
    VEC_EACH (loop, access->loops) {
        int64_t bytes;
        if (constant_stride_along(form, access, *loop, &bytes) && bytes &&
            llabs(bytes) < CACHE_LINE_BYTES)
            return *loop;
    }
    return NULL;
}

/* Of each `stride` bytes of the array, how many the loop touches. */
static int64_t bytes_used(const struct adviser *adviser, const struct ir_array *array,
                          int64_t stride)
{
    const struct form *form = adviser->form;
    VEC(int64_t) starts = {0};
    int64_t used = 0;
    VEC_EACH (access, form->accesses->list) {
        if (access->array != array)
            continue;
        const struct ir_stmt *along_memory = loop_along_memory(form, access);
        if (!access->has_offset || (along_memory && along_memory != form_x_loop(form)))
            return stride;
        const int64_t start = (poly_constant_term(access->offset) % stride + stride) % stride;
        bool is_new = true;
        VEC_EACH (earlier, starts)
            is_new &= *earlier != start;
        if (is_new)
            VEC_PUSH(adviser->arena, starts, start);
        used += is_new ? access->size : 0;
    }
    return used;
}

static void advise_on_structs(struct adviser *adviser, const struct access *access, int64_t size)
{
    const int64_t used = bytes_used(adviser, access->array, size);
    if (2 * used > size)
        return;
    add_advice(adviser, access_loc(access),
               arena_format(adviser->arena,
                            "The loop uses %" PRId64 " of the %" PRId64 " bytes of each struct in "
                            "'%s', and the rest is copied and fetched along with them.",
                            used, size, array_name(access->array)),
               "Keep each member in an array of its own: x[i] in place of p[i].x.");
}

static void advise_on_stride(struct adviser *adviser, const struct access *access)
{
    struct arena *arena = adviser->arena;
    const struct ir_stmt *x = form_x_loop(adviser->form);
    const struct ir_stmt *along_memory = loop_along_memory(adviser->form, access);
    const char *name = array_name(access->array), *index = x->var->name;
    const char *finding = arena_format(
        arena,
        "Neighbouring threads have neighbouring values of '%s', but these lie far apart in '%s', "
        "so each thread needs a fetch of its own.",
        index, name);
    add_advice(
        adviser, access_loc(access), finding,
        along_memory && along_memory != x
            ? arena_format(arena, "Store '%s' the other way round, as [%s][%s].", name,
                           along_memory->var->name, index)
            : arena_format(
                  arena,
                  "Unless other loops suffer by it, store '%s' so that '%s' is its last subscript.",
                  name, index));
}

static void advise_on_access(struct adviser *adviser, const struct access *access)
{
    const struct ir_type *element = access->array->var->type->element;
    struct poly stride;
    int64_t bytes;
    if (adviser->wants_collapse || is_staged(&adviser->plan->stages, access->array) ||
        is_shared_by_neighbours(adviser->plan, access) ||
        array_is_reduced(adviser->form->loop, access->array) ||
        !stride_along(adviser->form, access, form_x_loop(adviser->form), &stride))
        return;
    if (!poly_is_constant(stride, &bytes)) {
        advise_on_stride(adviser, access);
        return;
    }
    bytes = llabs(bytes);
    if (element->kind == IR_RECORD && bytes == element->size)
        advise_on_structs(adviser, access, bytes);
    else if (bytes >= CACHE_LINE_BYTES ||
             (bytes >= SECTOR_BYTES && 2 * bytes_used(adviser, access->array, bytes) <= bytes))
        advise_on_stride(adviser, access);
}

static void advise_on_rows(struct adviser *adviser, const struct access *access)
{
    const struct ir_array *table = access->array->parent;
    if (table->parent || table->var->type->element->kind != IR_POINTER)
        return;
    add_advice(adviser, access_loc(access),
               arena_format(adviser->arena,
                            "'%s' is a table of row pointers. Each access first fetches a pointer, "
                            "and no part of it can be kept in shared memory.",
                            array_name(table)),
               "If its rows have one length, allocate it in one piece. Its subscripts can stay:\n"
               "    double (*a)[columns] = malloc(rows * sizeof *a);");
}

void advise_on_layout(struct adviser *adviser)
{
    VEC_EACH (access, adviser->form->accesses->list)
        (access->array->parent ? advise_on_rows : advise_on_access)(adviser, access);
}
