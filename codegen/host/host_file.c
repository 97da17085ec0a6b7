#include "codegen/host/host_file.h"

#include "codegen/host/cpu_loop.h"
#include "codegen/host/guards.h"
#include "codegen/host/guards/entries.h"
#include "codegen/host/guards/mpi_wrappers.h"
#include "codegen/host/launch.h"
#include "codegen/host/objects.h"
#include "codegen/host/rewrite.h"
#include "codegen/host/rewrite/macros.h"
#include "codegen/host/serial_loops.h"
#include "parser/omp_construct.h"
#include "support/table.h"

#include <string.h>

/* The file's bytes and then a zero. Its name is a string of the assembler's within one of C's. */
static void print_embedded(struct text *out, const char *symbol, const char *path)
{
    const char *include =
        arena_format(out->arena, "%s: .incbin %s\n", symbol, quoted(out->arena, path));
    text_line(out, "__asm__(\".pushsection .rodata\\n.balign 16\\n\"");
    text_line(out, "        %s", quoted(out->arena, include));
    text_line(out, "        \".byte 0\\n.popsection\");");
    text_line(out, "extern const char %s[] __attribute__((visibility(\"hidden\")));", symbol);
}

static void print_module(struct text *out, compiled_loop_list loops, struct device_files files)
{
    bool suits_device = false;
    VEC_EACH (loop, loops)
        suits_device |= !(*loop)->host_reason;
    if (!suits_device)
        return;
    text_print(out, "\n");
    if (files.cuda_fatbin) {
        text_line(out, "MC_HAS_CUDA_CODE");
        print_embedded(out, "mc_cuda_fatbin", files.cuda_fatbin);
    }
    if (files.opencl_source)
        print_embedded(out, "mc_opencl_source", files.opencl_source);
    text_line(out, "static struct mc_module mc_module = {.cuda_fatbin = %s, .opencl_source = %s};",
              files.cuda_fatbin ? "mc_cuda_fatbin" : "0",
              files.opencl_source ? "mc_opencl_source" : "0");
}

/* A loop cannot name a global that is hidden, or not yet declared, where it stands. */
static void print_accessors(struct text *out, compiled_loop_list loops, bool defines)
{
    struct table printed = {0};
    VEC_EACH (loop, loops) {
        VEC_EACH (name, (*loop)->loop->hidden_globals) {
            if (table_get_text(&printed, *name, strlen(*name)))
                continue;
            table_put_text(out->arena, &printed, *name, strlen(*name), *name);
            text_print(out, "static __attribute__((unused)) void *" IR_ADDRESS_OF "%s(void)",
                       *name);
            text_line(out, defines ? " { return (void *)&%s; }" : ";", *name);
        }
    }
}

static bool keeps_target_region(const struct unit *unit)
{
    VEC_EACH (construct, unit->constructs)
        if ((*construct)->openmp && (*construct)->openmp->parts & OMP_TARGET)
            return true;
    return false;
}

/* All that comes before the user's first line, out of the reach of options like -Dsize=100. */
static void print_prologue(struct text *out, const struct unit *unit, compiled_loop_list loops,
                           struct device_files files, string_list defined)
{
    text_line(out, "/* The host code that mesicc made of %s. */",
              c_comment_text(unit->arena, unit->tokens.main->name));
    VEC_EACH (name, defined)
        text_line(out, "#pragma push_macro(\"%s\")\n#undef %s", *name, *name);
    if (keeps_target_region(unit))
        text_line(out, "#define MC_KEEPS_TARGET");
    text_line(out, "#include \"mc_rt.h\"");
    print_module(out, loops, files);
    print_accessors(out, loops, false);
    VEC_EACH (loop, loops)
        print_loop_tables(out, *loop);
    print_serial_loops(out, unit);
    VEC_EACH (name, defined)
        text_line(out, "#pragma pop_macro(\"%s\")", *name);
    text_print(out, "\n");
}

struct host_file write_host_file(struct unit *unit, compiled_loop_list loops,
                                 struct device_files files, bool keeps_openmp, bool marks_lines)
{
    struct rewrite *rewrite = rewrite_new(unit);
    VEC_EACH (loop, loops)
        write_launch(rewrite, unit, *loop);
    write_cpu_atomics(rewrite, unit);
    write_serial_counts(rewrite, unit);

    const struct host_program *program = analyse_host_program(unit);
    struct text data_movement = {.arena = unit->arena};
    declare_locals(rewrite, program);
    place_guards(rewrite, program, &data_movement);

    struct text out = {.arena = unit->arena};
    print_prologue(&out, unit, loops, files, rewrite_macros(rewrite)->from_command_line);
    bool is_preprocessed = rewrite_print(rewrite, keeps_openmp, marks_lines, &out);
    print_globals(&out, program);
    print_outside_targets(&out, program);
    if (program->strays.are_assumed)
        text_line(&out, "MC_STRAY_POINTERS");
    print_accessors(&out, loops, true);
    print_mpi_wrappers(&out, program, is_preprocessed);
    return (struct host_file){text_string(&out), text_string(&data_movement), is_preprocessed};
}
