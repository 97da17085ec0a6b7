#include "codegen/device/device_file.h"

#include "codegen/device/printer.h"
#include "rt/mc_rt.h"

#include <inttypes.h>

static bool can_print(const struct dialect *dialect, const struct kernel *kernel)
{
    return !kernel->is_on_trial && (!kernel->needs_mma || dialect->pieces[PIECE_MMA].name) &&
           (kernel_shared_bytes(kernel) <= MC_STATIC_SHARED_BYTES || dialect->has_dynamic_shared);
}

/* A kernel that a device cannot run must not keep the others from being built. */
static void print_kernel_and_combine(struct printer *printer, const struct ir_loop *loop,
                                     const struct kernel *kernel)
{
    const int64_t bytes = kernel_shared_bytes(kernel) + kernel_exchange_bytes(kernel);
    const char *limit = bytes ? use_piece(printer, PIECE_LOCAL_LIMIT) : NULL;
    printer->out = (struct text){.arena = printer->arena};
    printer->needs = 0;
    note_line(printer, loop->loc);
    print_kernel(printer, loop, kernel, kernel);
    if (kernel->combine) {
        text_line(&printer->out, "%s", "");
        print_kernel(printer, loop, kernel->combine, kernel);
    }
    repeat_line_marks(printer);
    if (printer->kernels.length)
        text_line(&printer->kernels, "%s", "");
    print_guarded(printer, &printer->kernels, printer->needs,
                  limit ? arena_format(printer->arena, "%s >= %" PRId64, limit, bytes) : NULL,
                  text_string(&printer->out));
}

static const char *join_sections(struct printer *printer, const char *source_name)
{
    const struct dialect *dialect = printer->dialect;
    struct text file = {.arena = printer->arena};
    lay_out_comment(&file, arena_format(printer->arena, "The %s kernels of %s, written by mesicc.",
                                        dialect->language, source_name));
    if (printer->marks_lines) /* Helpers would bear the name of a temporary file. */
        text_line(&file, "#line 1 \"<mesicc>\"");
    text_print(&file, "\n%s", text_string(&printer->directives));
    if (printer->undefinitions.length)
        text_line(&file, "/* The program's names, which a built-in header might define. */\n%s",
                  text_string(&printer->undefinitions));
    const bool has_scope = dialect->scope_open && printer->tags.order.count;
    if (has_scope)
        text_line(&file, "%s\n", dialect->scope_open);
    text_print(&file, "%s%s%s%s", text_string(&printer->definitions), text_string(&printer->tables),
               text_string(&printer->functions), text_string(&printer->kernels));
    if (has_scope)
        text_line(&file, "\n%s", dialect->scope_close);
    return text_string(&file);
}

const char *print_device_file(struct arena *arena, const compiled_loop_list *loops,
                              const struct dialect *dialect, const char *source_name,
                              bool marks_lines)
{
    const struct text empty = {.arena = arena};
    struct printer printer = {.arena = arena,
                              .dialect = dialect,
                              .marks_lines = marks_lines,
                              .directives = empty,
                              .undefinitions = empty,
                              .definitions = empty,
                              .tables = empty,
                              .functions = empty,
                              .kernels = empty};
    VEC_EACH (compiled, *loops)
        VEC_EACH (kernel, (*compiled)->kernels)
            if (can_print(dialect, *kernel))
                print_kernel_and_combine(&printer, (*compiled)->loop, *kernel);
    return join_sections(&printer, source_name);
}
