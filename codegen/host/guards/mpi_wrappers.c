#include "codegen/host/guards/mpi_wrappers.h"

#include <string.h>

struct wrapper {
    struct text *out;
    const struct symbol *function;
    const struct mpi_function *mpi;
};

static const char *with_arguments(struct arena *arena, const char *pattern)
{
    struct text text = {.arena = arena};
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 1)
        text_print(&text, "%.*smc_", (int)(mark - pattern), pattern);
    text_print(&text, "%s", pattern);
    return text_string(&text);
}

/* Guards what the pointers among its arguments point to. A handle may be a pointer too, but to a
 * struct that is never defined. */
static void print_pointer_guards(const struct wrapper *wrapper)
{
    const struct mpi_function *mpi = wrapper->mpi;
    const struct type *signature = wrapper->function->type;
    for (int i = 0; i < signature->parameters.count; i++) {
        const struct type *type = signature->parameters.items[i];
        if (type->kind != TYPE_POINTER ||
            (type_is_record(type->base) && !type_is_complete(type->base)) ||
            strstr(mpi->touches, arena_format(wrapper->out->arena, "$%d", i)))
            continue;
        const char *use = type->base->qualifiers & QUALIFIER_CONST ? "read" : "write";
        /* The calls that complete several requests give as many statuses, or indices. */
        bool is_array = mpi->manner == MPI_COMPLETES && *mpi->touches == '$' &&
                        !strstr(wrapper->function->name, "any") &&
                        (type_is_record(type->base) || i == 3);
        if (mpi->manner < MPI_BLOCKS)
            text_line(wrapper->out, "mc_%s_object(MC_INSIDE(mc_%d));", use, i);
        else
            text_line(wrapper->out, "mc_%s(mc_%d, %s(long)sizeof *mc_%d);", use, i,
                      is_array ? "mc_0 * " : "", i);
    }
}

static bool has_message(const struct mpi_function *mpi)
{
    return mpi->manner == MPI_BLOCKS ? mpi_has_buffers(mpi)
                                     : mpi->manner > MPI_BLOCKS && mpi->manner != MPI_COMPLETES;
}

static void print_before(const struct wrapper *wrapper)
{
    struct text *out = wrapper->out;
    enum mpi_manner manner = wrapper->mpi->manner;
    const char *touches = with_arguments(out->arena, wrapper->mpi->touches);
    if (manner == MPI_COMPLETES)
        text_line(out, "struct mc_awaited *mc_awaited = mc_mpi_await(%s);", touches);
    else if (has_message(wrapper->mpi))
        text_line(out, "struct mc_message *mc_message = mc_mpi_message(%d);", manner != MPI_BLOCKS);
    if (manner != MPI_COMPLETES && *touches)
        text_line(out, "%s", touches);
    if (has_message(wrapper->mpi) && manner != MPI_PREPARES)
        text_line(out, "mc_guard_message(mc_message);");
    print_pointer_guards(wrapper);
    if (manner == MPI_CALLS_BACK)
        text_line(out, "if (mc_foreign_code_has_run())\n    mc_write_all();");
    else if (manner == MPI_STARTS_UP)
        text_line(out, "mc_library_starts();");
    else if (manner == MPI_WAITS_FOR_DEVICE)
        text_line(out, "mc_wait();");
}

static void print_after(const struct wrapper *wrapper)
{
    struct text *out = wrapper->out;
    enum mpi_manner manner = wrapper->mpi->manner;
    if (manner == MPI_STARTS_UP)
        text_line(out, "mc_library_has_started();");
    else if (manner == MPI_POSTS || manner == MPI_PREPARES)
        text_line(out,
                  "if (mc_result == MPI_SUCCESS)\n    mc_%s_message(mc_message, (long)*mc_%d);\n"
                  "else\n    mc_free_message(mc_message);",
                  manner == MPI_POSTS ? "post" : "keep",
                  wrapper->function->type->parameters.count - 1);
    else if (manner == MPI_EXPOSES)
        text_line(out, "mc_expose_message(mc_message);");
    else if (manner == MPI_COMPLETES)
        text_line(out, "mc_mpi_note_ends(%s, mc_awaited);",
                  with_arguments(out->arena, wrapper->mpi->touches));
    else if (has_message(wrapper->mpi))
        text_line(out, "mc_free_message(mc_message);");
}

/* Every file that calls the function has one, and the linker keeps any. */
static void print_wrapper(const struct wrapper *wrapper)
{
    struct text *out = wrapper->out;
    const struct type *signature = wrapper->function->type;
    const char *name = wrapper->function->name;
    struct text parameters = {.arena = out->arena}, arguments = parameters;
    for (int i = 0; i < signature->parameters.count; i++) {
        const char *parameter = arena_format(out->arena, "mc_%d", i);
        text_print(&parameters, "%s%s", i ? ", " : "",
                   type_spelling(out->arena, signature->parameters.items[i], parameter));
        text_print(&arguments, "%s%s", i ? ", " : "", parameter);
    }
    const char *result = type_spelling(out->arena, signature->base, "");
    text_line(out, "\nMC_DECLARE_WRAPPER(%s);", name);
    text_line(out, "%s mc_wrapper_%s(%s)\n{", result, name,
              parameters.length ? text_string(&parameters) : "void");
    out->indent++;
    text_line(out, "%s mc_result;", result);
    print_before(wrapper);
    text_line(out, "mc_result = (%s)(%s);", name, text_string(&arguments));
    print_after(wrapper);
    text_line(out, "return mc_result;");
    out->indent--;
    text_line(out, "}");
}

static void print_mpi_macros(struct text *out, const struct tokens *tokens)
{
    bool is_in_header = false;
    for (const char *line = tokens->preprocessed; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        if (starts_with(line, "# "))
            is_in_header = memmem(line, length, "mpi.h\"", strlen("mpi.h\""));
        else if (is_in_header && (starts_with(line, "#define ") || starts_with(line, "#undef ")))
            text_line(out, "%.*s", length, line);
        line += length;
    }
}

void print_mpi_wrappers(struct text *out, const struct host_program *program, bool is_preprocessed)
{
    if (program->mpi_called.count == 0)
        return;
    if (is_preprocessed)
        print_mpi_macros(out, &program->unit->tokens);
    text_line(out, "#include \"mc_mpi.h\"");
    VEC_EACH (function, program->mpi_called)
        print_wrapper(&(struct wrapper){out, *function, table_get(&program->mpi, *function)});
}
