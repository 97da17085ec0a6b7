#include "driver/build.h"

#include "driver/assembly.h"
#include "driver/cc.h"
#include "driver/files.h"
#include "driver/link.h"
#include "driver/nvcc.h"
#include "driver/subprocess.h"
#include "driver/translate/translate.h"
#include "driver/words.h"

#include <string.h>

static bool only_preprocess(struct job *job, const struct input *input)
{
    const char *output = job->options->output ? job_output(job, job->options->output) : "-";
    string_list command = cc_command(job);
    if (!output || !push_dependency_flags(job, &command, input))
        return false;
    push_list(job->arena, &command, job->options->listing_flags);
    PUSH_WORDS(job->arena, &command, "-E", "-x", input->language, input_word(input), "-o", output);
    return run_tool(job, command);
}

/* Side files, such as gcov's notes, get the names that they have in a build by cc. Otherwise they
 * would be named after a draft, or after an object that is about to be removed. */
static void name_side_files(struct job *job, string_list *command, const struct input *input)
{
    const struct options *options = job->options;
    struct arena *arena = job->arena;
    if (!options->writes_side_files || any_matches(options->flags, "-dump[bd]*"))
        return;
    const char *stem = path_stem(arena, input->path), *base = stem, *output = options->output;
    if (options->goal != GOAL_LINK && output)
        base = path_without_suffix(arena, output);
    else if (options->goal == GOAL_LINK && output)
        base = options->inputs.count == 1 && strcmp(path_name(output), stem) == 0
                   ? output
                   : arena_format(arena, "%s-%s", output, stem);
    else if (options->goal == GOAL_LINK)
        base = arena_format(arena, "a-%s", stem);
    PUSH_WORDS(arena, command, "-dumpdir", "", "-dumpbase", arena_format(arena, "%s.c", base),
               "-dumpbase-ext", ".c");
}

static bool compile_unchanged(struct job *job, const struct translation *translation,
                              const char *output)
{
    const struct input *input = translation->input;
    enum goal goal = job->options->goal;
    const char *step = goal == GOAL_CHECK ? "-fsyntax-only" : goal == GOAL_ASSEMBLY ? "-S" : "-c";
    string_list command = cc_command(job);
    if (!translation->has_dependencies && !push_dependency_flags(job, &command, input))
        return false;
    name_side_files(job, &command, input);
    PUSH_WORDS(job->arena, &command, step, "-x", input->language, input_word(input), "-o", output);
    return run_tool(job, command);
}

static bool compile_cuda(struct job *job, const struct translation *translation)
{
    const char *nvcc = find_nvcc(job->arena);
    if (!nvcc) {
        JOB_ERROR(job, "the cuda target needs nvcc, which is not on the PATH; install the CUDA "
                       "toolkit, or build with --target=opencl,cpu");
        return false;
    }
    /* nvcc hands its file names to a shell, so none of them is the user's. */
    const char *source = job_scratch(job, "kernels.cu");
    /* The tuner builds twice, and the second build needs the same kernels. */
    const char *earlier = source_read(job->arena, source)->text;
    if (job->options->goal == GOAL_LINK && earlier && strcmp(earlier, translation->cuda) == 0)
        return why_unreadable(translation->embedded.cuda_fatbin) == NULL;
    string_list architectures = choose_architectures(job, nvcc), command = {0};
    if (!architectures.count || !write_text(job->diag, source, translation->cuda))
        return false;
    PUSH_WORDS(job->arena, &command, nvcc, source, "-o", translation->embedded.cuda_fatbin);
    push_list(job->arena, &command, nvcc_flags(job, architectures));
    if (run_tool(job, command))
        return true;
    JOB_ERROR(job,
              "nvcc failed on the kernels of '%s'; --emit shows them, and --target=opencl,cpu "
              "builds without them",
              translation->input->path);
    return false;
}

static bool compile_translation(struct job *job, const struct translation *translation,
                                const char *output)
{
    struct arena *arena = job->arena;
    const struct device_files *embedded = &translation->embedded;
    const char *path = translation->input->path, *folder = path_folder(arena, path);
    const char *host = job_scratch(job, arena_format(arena, "%s.host.c", path_stem(arena, path)));
    if (!write_text(job->diag, host, translation->host))
        return false;
    if (embedded->opencl_source &&
        !write_text(job->diag, embedded->opencl_source, translation->opencl))
        return false;
    if (embedded->cuda_fatbin && !compile_cuda(job, translation))
        return false;

    /* The source's folder is searched before any that the user names, as it is by cc. */
    string_list command = {0};
    PUSH_WORDS(arena, &command, cc_program(job), "-iquote", job->runtime_folder, "-iquote", folder);
    push_list(arena, &command, job->options->flags);
    push_list(arena, &command, header_flags(job, job->runtime_folder));
    push_list(arena, &command, source_flags(job, translation));
    push_list(arena, &command, host_flags(job));
    name_side_files(job, &command, translation->input);
    PUSH_WORDS(arena, &command, arena_format(arena, "-ffile-prefix-map=%s=.", job->scratch_folder),
               host);
    if (job->options->goal == GOAL_ASSEMBLY)
        return write_assembly(job, command, *embedded, output);
    PUSH_WORDS(arena, &command, "-c", "-o", output);
    return run_tool(job, command);
}

static bool compile(struct job *job, const struct input *input, const char *output,
                    translation_list *translations)
{
    struct device_files names = {job_scratch(job, "kernels.fatbin"),
                                 job_scratch(job, "kernels.cl")};
    const struct translation *translation = output ? translate(job, input, names) : NULL;
    if (!translation)
        return false;
    VEC_PUSH(job->arena, *translations, translation);
    if (!translation->host)
        return compile_unchanged(job, translation, output);
    return job->options->goal == GOAL_CHECK || compile_translation(job, translation, output);
}

/* Where a source's object or assembly is written. Null after an error. */
static const char *place_for(struct job *job, const struct input *input)
{
    const struct options *options = job->options;
    struct arena *arena = job->arena;
    const char *stem = path_stem(arena, input->path);
    if (input->kind == INPUT_HEADER && options->goal == GOAL_OBJECT && !options->output)
        return job_output(job, arena_format(arena, "%s.gch", input->path));
    if (options->goal == GOAL_LINK || options->goal == GOAL_CHECK)
        return job_scratch(job,
                           arena_format(arena, "%td-%s.o", input - options->inputs.items, stem));
    const char *usual = arena_format(arena, options->goal == GOAL_OBJECT ? "%s.o" : "%s.s", stem);
    return job_output(job, options->output ? options->output : usual);
}

/* A stream is saved first, since a source is read more than once. */
static bool build_source(struct job *job, const struct input *input, string_list *objects,
                         translation_list *translations)
{
    job->tool_input = input->is_stream ? job_scratch(job, "stream") : NULL;
    if (input->is_stream && !save_stream(job->arena, job->diag, input->path, job->tool_input))
        return false;
    if (job->options->goal == GOAL_PREPROCESS)
        return only_preprocess(job, input);
    const char *output = place_for(job, input);
    if (input->kind != INPUT_HEADER)
        VEC_PUSH(job->arena, *objects, output);
    return compile(job, input, output, translations);
}

bool build(struct job *job)
{
    const struct options *options = job->options;
    const char *program = NULL;
    if (options->goal == GOAL_LINK) {
        program = job_output(job, options->output ? options->output : "a.out");
        if (!program)
            return false;
    }
    bool succeeded = true;
    string_list objects = {0};
    translation_list translations = {0};
    VEC_EACH (input, options->inputs) {
        if (is_source(input))
            succeeded &= build_source(job, input, &objects, &translations);
        else if (input->kind == INPUT_OBJECT)
            VEC_PUSH(job->arena, objects, input->path);
    }
    if (!succeeded || !program)
        return succeeded;
    return check_tuning_is_used(job, translations) && link_objects(job, objects, program);
}
