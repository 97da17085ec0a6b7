#include "driver/translate/translate.h"

#include "analysis/host/budget.h"
#include "codegen/device/device_file.h"
#include "driver/cc.h"
#include "driver/files.h"
#include "driver/nvcc.h"
#include "driver/subprocess.h"
#include "driver/translate/libc_clashes.h"
#include "driver/translate/parse.h"
#include "driver/translate/reserved_names.h"
#include "driver/words.h"
#include "kernel/explain.h"
#include "kernel/tuning.h"

#include <string.h>

bool push_dependency_flags(struct job *job, string_list *command, const struct input *input)
{
    const struct options *options = job->options;
    struct arena *arena = job->arena;
    const char *file = options->dependency_file;
    push_list(arena, command, options->dependency_flags);
    if (options->writes_dependencies) {
        /* cc would name both after the temporary file that it writes. */
        const char *object = arena_format(arena, "%s.o", path_stem(arena, input->path));
        const char *target = options->output ? options->output : object;
        if (!options->names_dependency_target)
            PUSH_WORDS(arena, command, "-MQ", options->goal == GOAL_PREPROCESS ? object : target);
        const char *named_after = count_sources(options) == 1 ? target : object;
        if (!file)
            file = arena_format(arena, "%s.d", path_without_suffix(arena, named_after));
    }
    if (!file)
        return true;
    const char *draft = job_output(job, file);
    if (draft)
        PUSH_WORDS(arena, command, "-MF", draft);
    return draft != NULL;
}

/* The preprocessor keeps a NUL only inside a literal, where an escape means the same. */
static const struct source *with_nuls_escaped(struct arena *arena, const struct source *file)
{
    if (!memchr(file->text, '\0', file->length))
        return file;
    struct text text = {.arena = arena};
    for (const char *part = file->text; part <= file->text + file->length; part += strlen(part) + 1)
        text_print(&text, "%s%s", part == file->text ? "" : "\\000", part);
    struct source *escaped = arena_copy(arena, file, sizeof *file);
    escaped->text = text_string(&text);
    escaped->length = (int)text.length;
    return escaped;
}

/* Warnings are turned off, since cc will give them when it checks or compiles the source. */
static const struct source *preprocess(struct job *job, const struct input *input,
                                       string_list more_flags)
{
    const char *path = job_scratch(job, "preprocessed");
    string_list command = cc_command(job);
    push_list(job->arena, &command, more_flags);
    PUSH_WORDS(job->arena, &command, "-w", "-E", "-dD", "-x", "c", input_word(input), "-o", path);
    if (!run_tool(job, command))
        return NULL;
    const struct source *text = read_file(job->arena, job->diag, path);
    return text ? with_nuls_escaped(job->arena, text) : NULL;
}

/* cc judges the user's own file, so its messages are those of the serial build, and the analyses
 * see only valid C. Many of the warnings that must be asked for need code to be generated. */
static bool passes_cc(struct job *job, const struct input *input)
{
    string_list command = cc_command(job);
    PUSH_WORDS(job->arena, &command, "-Wno-unknown-pragmas", "-x", "c", input_word(input), "-o",
               job_scratch(job, "checked.s"), job->options->asks_warnings ? "-S" : "-fsyntax-only");
    return run_tool(job, command);
}

static void explain(const struct unit *unit, compiled_loop_list loops, const char *data_movement)
{
    struct text out = {.arena = unit->arena};
    VEC_EACH (compiled, loops) {
        struct loc loc = (*compiled)->loop->loc;
        text_line(&out, "%s:%d: parallel loop", loc.file->name, loc.line);
        out.indent++;
        explain_loop(&out, *compiled);
        out.indent--;
        text_print(&out, "\n");
    }
    VEC_EACH (loop, unit->serial_loops)
        text_line(&out, "%s:%d: serial loop: %s", loop->loc.file->name, loop->loc.line,
                  loop->reason);
    text_print(&out, "%s", data_movement);
    VEC_EACH (compiled, loops) {
        struct loc loc = (*compiled)->loop->loc;
        if ((*compiled)->kernels.count > 0)
            text_line(&out, "\n%s:%d: its kernels; each launch takes the first that suits it",
                      loc.file->name, loc.line);
        out.indent++;
        list_kernels(&out, *compiled);
        out.indent--;
    }
    print_text(unit->diag, text_string(&out));
}

static void generate(struct job *job, const struct parsed_source *parsed,
                     struct translation *result, struct device_files names)
{
    struct unit *unit = parsed->unit;
    unsigned targets = targets_of(job);
    struct kernel_options options = job->options->kernel;
    options.cpu_only = targets == TARGET_CPU;
    compiled_loop_list loops = compile_loops(unit, &options);
    if (unit->diag->error_count)
        return;

    bool has_kernels = false;
    VEC_EACH (compiled, loops) {
        has_kernels |= (*compiled)->kernels.count > 0;
        result->is_tuned |= (*compiled)->tunings.count > 0;
    }
    const char *name = path_name(result->input->path);
    bool debugs = job->options->debugs;
    if (targets & TARGET_CUDA) {
        result->cuda = print_device_file(job->arena, &loops, &cuda_dialect, name, debugs);
        result->embedded.cuda_fatbin = has_kernels ? names.cuda_fatbin : NULL;
    }
    if (targets & TARGET_OPENCL) {
        result->opencl = print_device_file(job->arena, &loops, &opencl_dialect, name, debugs);
        result->embedded.opencl_source = has_kernels ? names.opencl_source : NULL;
    }
    struct host_file host =
        write_host_file(unit, loops, result->embedded, job->options->uses_openmp, debugs);
    result->host = arena_format(job->arena, "%s%s%s", host.text, parsed->epilogue,
                                hide_libc_clashes(job->options, unit));
    result->holds_headers = host.holds_headers;
    if (job->options->explain)
        explain(unit, loops,
                arena_format(job->arena, "%s%s", parsed->explanation, host.data_movement));
}

/* The loops of a source that is not C run serially, which must not come as a surprise. */
static bool accept_untranslated(struct job *job, const struct input *input)
{
    const struct source *file = source_read(job->arena, input->path);
    int errors = job->diag->error_count;
    if (input->kind == INPUT_FOREIGN && file->text &&
        has_pragma(file->text, file->length, STANDARD_MC))
        diag_warning(job->diag, (struct loc){0},
                     "'#pragma mc' is ignored in '%s'; only C sources are translated", input->path);
    return job->diag->error_count == errors;
}

/* The preprocessor writes UTF-8, whatever it reads. A host file must not mix the two encodings, so
 * it is then made from the preprocessor's text alone. */
static bool has_input_charset(const struct options *options)
{
    return any_matches(options->flags, "-finput-charset=*");
}

string_list source_flags(const struct job *job, const struct translation *translation)
{
    string_list flags = {0};
    if (!translation->holds_headers)
        push_list(job->arena, &flags, job->options->forced_includes);
    else if (has_input_charset(job->options))
        PUSH_WORDS(job->arena, &flags, "-finput-charset=UTF-8");
    return flags;
}

/* Says how an option changes the meaning of C for cc alone; null if none does. */
static const char *unfollowed_option(const struct job *job)
{
    const struct options *options = job->options;
    const char *charset = options->charset_flag ?: options->wide_charset_flag;
    if (options->abi_flag)
        return arena_format(job->arena, "'%s' changes C's types", options->abi_flag);
    return charset ? arena_format(job->arena, "'%s' changes how text is encoded", charset) : NULL;
}

/* Leaves `result` without a host file if the source is better left to cc. */
static bool translate_text(struct job *job, const struct source *text, struct translation *result,
                           struct device_files names)
{
    const struct input *input = result->input;
    unsigned standards = job->options->standards;
    bool is_annotated = has_pragma(text->text, text->length, standards);
    const char *unfollowed = unfollowed_option(job);
    if (input->kind == INPUT_C && !is_annotated && unfollowed)
        return true;

    if (unfollowed) {
        JOB_ERROR(job, "%s, which kernels cannot follow; build '%s' without it", unfollowed,
                  input->path);
        return false;
    }
    struct diag diag = *job->diag;
    diag.error_count = 0; /* Another source's errors do not stop this one's analysis. */
    diag.warnings_are_errors &= !standards; /* A port keeps its Makefile, -Werror and all. */
    struct renaming renaming = rename_reserved_names(job->arena, text);
    struct parsed_source parsed = parse_source(job, &diag, input, renaming.text);
    struct unit *unit = parsed.unit;
    if (parsed.is_left_to_cc)
        return true;
    if (unit && !is_annotated && !parsed.affects_regions && !is_worth_guarding(unit)) {
        if (job->options->explain)
            explain(unit, (compiled_loop_list){0},
                    arena_format(job->arena,
                                 "%s: everything comes home before its code runs, since it is "
                                 "large and has no annotation\n",
                                 input->path));
        return diag.error_count == 0;
    }
    if (!unit || !passes_cc(job, input))
        return false;
    unit->tokens.is_patched |= renaming.text != text || has_input_charset(job->options);
    generate(job, &parsed, result, names);
    if (diag.error_count)
        return false;
    result->host = arena_format(job->arena, "%s%s", renaming.prologue, result->host);
    return true;
}

const struct translation *translate(struct job *job, const struct input *input,
                                    struct device_files names)
{
    struct translation *result = NEW(job->arena, struct translation);
    result->input = input;
    if (input->kind == INPUT_FOREIGN || input->kind == INPUT_HEADER)
        return accept_untranslated(job, input) ? result : NULL;
    /* Most such files go to cc unchanged, so they must see none of our macros. */
    if (input->kind == INPUT_C && !job->options->standards) {
        const struct source *plain = preprocess(job, input, (string_list){0});
        result->preprocessed = plain;
        if (!plain || !has_pragma(plain->text, plain->length, STANDARD_MC))
            return plain ? result : NULL;
    }
    string_list flags = host_flags(job); /* The same macros as the host file will see. */
    result->has_dependencies = true;
    if (!push_dependency_flags(job, &flags, input))
        return NULL;
    const struct source *text = result->preprocessed = preprocess(job, input, flags);
    return text && translate_text(job, text, result, names) ? result : NULL;
}

/* An entry for a source of the same name has had its own warning, if its loop has changed. */
static bool has_entry_for(const struct tuning *tuning, const struct input *input)
{
    VEC_EACH (choice, tuning->choices)
        if (strcmp(path_name(choice->loop.file), path_name(input->path)) == 0)
            return true;
    return false;
}

bool check_tuning_is_used(const struct job *job, translation_list translations)
{
    const struct options *options = job->options;
    const struct tuning *tuning = options->kernel.tuning;
    if (!tuning || !tuning->path || options->kernel.direct || options->targets == TARGET_CPU)
        return true;
    if (translations.count < options->inputs.count) /* Its loops may be in an object. */
        return true;
    VEC_EACH (each, translations)
        if ((*each)->is_tuned || has_entry_for(tuning, (*each)->input))
            return true;
    diag_warning(job->diag, (struct loc){0},
                 "no entry of '%s' is for a loop of these sources, so all get the default plans",
                 tuning->path);
    return job->diag->error_count == 0;
}
