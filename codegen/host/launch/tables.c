/* What libmc is told once about a loop: where it stands, and the shapes of its kernels. */
#include "analysis/nest.h"
#include "codegen/device/device_file.h"
#include "codegen/host/cpu_loop.h"
#include "codegen/host/launch.h"
#include "codegen/host/launch/site.h"
#include "codegen/host/replay.h"

#include <inttypes.h>

static const char *triple(struct arena *arena, const int values[3])
{
    if (!values[0] && !values[1] && !values[2])
        return NULL;
    return arena_format(arena, "{%d, %d, %d}", values[0], values[1], values[2]);
}

static const char *bounded_arrays(struct arena *arena, const struct ir_loop *loop,
                                  const struct kernel *kernel)
{
    uint64_t bits = 0;
    VEC_EACH (bounds, kernel->bounds)
        bits |= UINT64_C(1) << index_of_array(loop, bounds->array);
    return arena_format(arena, "%#" PRIx64, bits);
}

static void print_kernel(struct text *out, const struct ir_loop *loop, const struct kernel *kernel)
{
    struct arena *arena = out->arena;
    struct fields fields = {.arena = arena};
    const char *flags = with_flag(arena, "", kernel->disjoint, "MC_KERNEL_DISJOINT");
    flags = with_flag(arena, flags, kernel->is_in_place, "MC_KERNEL_IN_PLACE");
    flags = with_flag(arena, flags, kernel->strides, "MC_KERNEL_STRIDES");
    flags = with_flag(arena, flags, kernel->needs_mma, "MC_KERNEL_CUDA_MMA");
    flags = with_flag(arena, flags, kernel->is_tuned, "MC_KERNEL_TUNED");
    add_field(&fields, "name", quoted(arena, kernel->name));
    add_field(&fields, "combine", kernel->combine ? quoted(arena, kernel->combine->name) : NULL);
    add_field(&fields, "flags", flags);
    add_field(&fields, "axis_level", triple(arena, kernel->axis_level));
    add_field(&fields, "block", triple(arena, kernel->block));
    add_number(&fields, "widest_x", kernel->widest_x);
    add_field(&fields, "span", triple(arena, kernel->span));
    add_number(&fields, "lanes", kernel->lanes);
    add_number(&fields, "min_blocks_per_100_units", kernel->min_blocks_per_100_units);
    add_number(&fields, "blocks_per_unit", kernel->blocks_per_unit);
    add_number(&fields, "shared_bytes", kernel_shared_bytes(kernel));
    add_field(&fields, "bounded_arrays", bounded_arrays(arena, loop, kernel));
    add_number(&fields, "exchange_bytes", kernel_exchange_bytes(kernel));
    add_number(&fields, "private_kib", kernel_private_bytes(kernel) / 1024);
    print_fields(out, "", &fields, ",");
}

static const char *placement(const struct compiled_loop *compiled)
{
    if (compiled->nest->directive->device == DEVICE_CPU)
        return "MC_ON_CPU";
    return compiled->needs_gpu ? "MC_ON_GPU" : NULL;
}

static void print_tunings(struct text *out, const struct compiled_loop *compiled,
                          struct fields *fields)
{
    struct arena *arena = out->arena;
    const char *name = arena_format(arena, "mc_tunings_%s", compiled->loop->name);
    add_number(fields, "probe_number", compiled->probe_number);
    if (!compiled->tunings.count)
        return;
    text_line(out, "static const struct mc_tuning %s[] = {", name);
    VEC_EACH (tuning, compiled->tunings)
        text_line(out, "    {%s, %s, %" PRId64 ", %" PRId64 ", %d},",
                  tuning->model ? quoted(arena, tuning->backend) : "0",
                  tuning->model ? quoted(arena, tuning->model) : "0", tuning->fewest, tuning->most,
                  tuning->kernel);
    text_line(out, "};");
    add_field(fields, "tunings", name);
    add_number(fields, "tuning_count", compiled->tunings.count);
}

static int count_host_levels(const struct compiled_loop *compiled)
{
    int most = count_shared_levels(compiled->nest), count = 1;
    while (count < most && count < compiled->grid.levels.count &&
           !compiled->grid.levels.items[count].is_ragged)
        count++;
    return count;
}

void print_loop_tables(struct text *out, const struct compiled_loop *compiled)
{
    struct arena *arena = out->arena;
    const struct ir_loop *loop = compiled->loop;
    struct fields fields = {.arena = arena};
    add_field(&fields, "file", quoted(arena, loop->loc.file->name));
    add_number(&fields, "line", loop->loc.line);
    add_field(&fields, "placement", placement(compiled));
    add_field(&fields, "host_reason", quoted(arena, compiled->host_reason));
    /* Built for the CPU alone, the module is empty: a device that is asked for finds no code. */
    add_field(&fields, "module", compiled->host_reason ? NULL : "&mc_module");
    if (has_replay(compiled)) {
        print_replay(out, compiled);
        add_field(&fields, "replay", arena_format(arena, "&mc_replay_of_%s", loop->name));
    }
    if (compiled->kernels.count > 0) {
        text_line(out, "static const struct mc_kernel mc_kernels_%s[] = {", loop->name);
        out->indent++;
        VEC_EACH (kernel, compiled->kernels)
            print_kernel(out, loop, *kernel);
        out->indent--;
        text_line(out, "};");
        add_field(&fields, "kernels", arena_format(arena, "mc_kernels_%s", loop->name));
        add_number(&fields, "kernel_count", compiled->kernels.count);
        add_number(&fields, "prints", loop->prints || loop_asserts(loop));
        add_number(&fields, "asserts", loop_asserts(loop));
        add_number(&fields, "keeps_latest", compiled->keeps_latest);
        print_tunings(out, compiled, &fields);
        add_number(&fields, "host_levels", count_host_levels(compiled));
    }
    text_line(out, "static struct mc_loop mc_loop_%s =", loop->name);
    print_fields(out, "    ", &fields, ";");
}
