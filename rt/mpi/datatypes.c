#include "rt/mpi/datatypes.h"

#include "rt/support/box.h"

/* Beyond this many spans, elements are taken with their gaps. */
enum { MOST_PIECES = 1 << 20 };

/* One element of a type. */
struct layout {
    struct mc_ranges bytes;
    struct mc_span hull;
    long extent;
};

struct contents {
    enum mc_combiner combiner;
    int *integers;
    long *addresses, *types;
};

static struct layout lay_out(const struct mc_datatype_reader *reader, long type);

static void repeat(struct mc_ranges *bytes, const struct layout *element, long start, long count)
{
    if (count <= 0)
        return;
    bool is_dense = element->bytes.count == 1 && mc_length(element->hull) == element->extent;
    if (is_dense || mc_product(count, element->bytes.count) > MOST_PIECES - bytes->count) {
        struct mc_span first = mc_shift(element->hull, start);
        mc_ranges_add(bytes, mc_hull(first, mc_shift(first, mc_times(count - 1, element->extent))));
        return;
    }
    for (long i = 0; i < count; i++)
        MC_EACH_SPAN (piece, &element->bytes, MC_EVERYWHERE)
            mc_ranges_add(bytes, mc_shift(piece, start + i * element->extent));
}

/* Widens the element by one dimension at a time. */
static void add_subarray(struct mc_ranges *bytes, const struct contents *made,
                         struct layout *element)
{
    int dimensions = made->integers[0];
    const int *sizes = made->integers + 1, *lengths = sizes + dimensions,
              *starts = lengths + dimensions;
    for (int step = 0; step < dimensions; step++) {
        int d = made->combiner == MC_AS_SUBARRAY_C ? dimensions - 1 - step : step;
        long start = starts[d] * element->extent;
        struct layout slab = {.extent = element->extent * sizes[d]};
        repeat(&slab.bytes, element, start, lengths[d]);
        MC_EACH_SPAN (piece, &slab.bytes, MC_EVERYWHERE)
            slab.hull = mc_hull(slab.hull, piece);
        mc_ranges_free(&element->bytes);
        *element = slab;
    }
    repeat(bytes, element, 0, 1);
}

/* Where a block of a type that is made of blocks starts, in bytes. */
static long block_start(const struct contents *made, int block, long extent)
{
    const int *integers = made->integers;
    switch (made->combiner) {
    case MC_AS_VECTOR:
        return (long)block * integers[2] * extent;
    case MC_AS_HVECTOR:
        return block * made->addresses[0];
    case MC_AS_INDEXED:
        return integers[1 + integers[0] + block] * extent;
    case MC_AS_INDEXED_BLOCK:
        return integers[2 + block] * extent;
    default:
        return made->addresses[block];
    }
}

static void add_contents(struct mc_ranges *bytes, const struct mc_datatype_reader *reader,
                         const struct contents *made)
{
    enum mc_combiner how = made->combiner;
    struct layout element = lay_out(reader, made->types[0]);
    if (how == MC_AS_SAME || how == MC_AS_CONTIGUOUS) {
        repeat(bytes, &element, 0, how == MC_AS_SAME ? 1 : made->integers[0]);
    } else if (how == MC_AS_SUBARRAY_C || how == MC_AS_SUBARRAY_FORTRAN) {
        add_subarray(bytes, made, &element);
    } else {
        bool has_lengths = how == MC_AS_INDEXED || how == MC_AS_HINDEXED || how == MC_AS_STRUCT;
        for (int block = 0; block < made->integers[0]; block++) {
            if (how == MC_AS_STRUCT && block > 0) {
                mc_ranges_free(&element.bytes);
                element = lay_out(reader, made->types[block]);
            }
            repeat(bytes, &element, block_start(made, block, element.extent),
                   made->integers[has_lengths ? 1 + block : 1]);
        }
    }
    mc_ranges_free(&element.bytes);
}

/* Returns false if the type cannot be taken apart. */
static bool decode(struct mc_ranges *bytes, const struct mc_datatype_reader *reader, long type,
                   const struct mc_datatype *facts)
{
    struct contents made = {.integers = mc_allocate(facts->mc_integer_count * sizeof(int)),
                            .addresses = mc_allocate(facts->mc_address_count * sizeof(long)),
                            .types = mc_allocate(facts->mc_type_count * sizeof(long))};
    made.combiner = reader->mc_decode(type, facts, made.integers, made.addresses, made.types);
    if (made.combiner != MC_AS_OPAQUE)
        add_contents(bytes, reader, &made);
    for (int i = 0; i < facts->mc_type_count; i++)
        reader->mc_release(made.types[i]);
    mc_free(made.integers);
    mc_free(made.addresses);
    mc_free(made.types);
    return made.combiner != MC_AS_OPAQUE;
}

static struct layout lay_out(const struct mc_datatype_reader *reader, long type)
{
    struct mc_datatype facts;
    reader->mc_measure(type, &facts);
    struct layout layout = {.extent = facts.mc_extent};
    if (facts.mc_size == 0)
        return layout;
    layout.hull = (struct mc_span){facts.mc_true_low, facts.mc_true_low + facts.mc_true_extent};
    bool has_gaps = facts.mc_type_count > 0 && facts.mc_size < facts.mc_true_extent;
    if (!has_gaps || !decode(&layout.bytes, reader, type, &facts))
        mc_ranges_add(&layout.bytes, layout.hull);
    return layout;
}

void mc_add_datatype(struct mc_ranges *bytes, const struct mc_datatype_reader *reader, long start,
                     long skipped, long count, long type)
{
    struct layout element = lay_out(reader, type);
    repeat(bytes, &element, start + mc_times(skipped, element.extent), count);
    mc_ranges_free(&element.bytes);
}
