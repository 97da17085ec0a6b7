#include "driver/options.h"

#include "driver/files.h"
#include "driver/words.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    struct arena *arena;
    struct diag *diag;
    struct options options;
    char **next, **end;
    const char *language; /* The last -x. */
};

#define COMPLAIN(reader, ...) diag_error((reader)->diag, (struct loc){0}, __VA_ARGS__)

/* Whether `word` fits one of the shell patterns that follow it. */
#define FITS(word, ...) fits((word), (const char *const[]){__VA_ARGS__, NULL})

static bool fits(const char *word, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, word, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

bool is_source(const struct input *input)
{
    return input->kind != INPUT_OBJECT && input->kind != INPUT_LIBRARY;
}

/* As in cc, the earliest step to stop at wins. */
static void stop_at(struct reader *reader, enum goal goal)
{
    if (goal > reader->options.goal)
        reader->options.goal = goal;
}

static const char *next_word(struct reader *reader, const char *option)
{
    if (reader->next < reader->end && **reader->next)
        return *reader->next++;
    COMPLAIN(reader, "'%s' needs a value", option);
    return NULL;
}

/* ---- mesicc's own options */

static void read_targets(struct reader *reader, const char *list)
{
    static const char *const names[] = {"cuda", "opencl", "cpu"};
    static const enum target targets[] = {TARGET_CUDA, TARGET_OPENCL, TARGET_CPU};
    reader->options.targets = 0;
    for (char *rest = arena_format(reader->arena, "%s", list); rest;) {
        const char *name = strsep(&rest, ",");
        int at = 0;
        while (at < COUNT_OF(names) && strcmp(name, names[at]) != 0)
            at++;
        if (at < COUNT_OF(names))
            reader->options.targets |= targets[at];
        else
            COMPLAIN(reader, "unknown target '%s': --target takes cuda, opencl and cpu", name);
    }
}

static void read_emit(struct reader *reader, const char *folder)
{
    reader->options.emit_folder = folder;
}

static void read_shared_mem(struct reader *reader, const char *value)
{
    char *unit;
    errno = 0;
    long number = strtol(value, &unit, 10);
    long scale = FITS(unit, "[Kk]") ? 1024 : FITS(unit, "M") ? 1024 * 1024 : *unit == '\0';
    if (!FITS(value, "[0-9]*") || errno || !scale || number > INT32_MAX / scale)
        COMPLAIN(reader, "--shared-mem takes a number of bytes, such as 0, 16384 or 48K, not '%s'",
                 value);
    else
        reader->options.kernel.shared_bytes = number * scale;
}

static void read_stage(struct reader *reader, const char *value)
{
    if (!FITS(value, "auto", "always"))
        COMPLAIN(reader, "--stage takes auto or always, not '%s'", value);
    reader->options.kernel.stage_always = FITS(value, "always");
}

static void read_arch(struct reader *reader, const char *value)
{
    if (FITS(value, "sm_[1-9][0-9]", "sm_[1-9][0-9][0-9af]", "sm_[1-9][0-9][0-9][af]"))
        reader->options.arch = value + strlen("sm_");
    else
        COMPLAIN(reader, "--arch takes a CUDA architecture, such as sm_90, not '%s'", value);
}

static void read_from(struct reader *reader, const char *list)
{
    for (char *rest = arena_format(reader->arena, "%s", list); rest;) {
        const char *name = strsep(&rest, ",");
        if (FITS(name, "openmp", "openacc"))
            reader->options.standards |= FITS(name, "openmp") ? STANDARD_OPENMP : STANDARD_OPENACC;
        else
            COMPLAIN(reader, "--from takes openmp and openacc, not '%s'", name);
    }
}

static void refuse_tuned(struct reader *reader, const char *value)
{
    COMPLAIN(reader, "--tuned=%s is not supported yet; block(..) sets a loop's block size", value);
}

/* False if it is none of ours, nor a misspelling of one. */
static bool read_own_option(struct reader *reader, const char *word)
{
    struct options *options = &reader->options;
    const struct {
        const char *name;
        void (*read_value)(struct reader *reader, const char *value);
        bool *flag;
    } known[] = {
        {"--target", .read_value = read_targets},
        {"--emit", .read_value = read_emit},
        {"--shared-mem", .read_value = read_shared_mem},
        {"--stage", .read_value = read_stage},
        {"--arch", .read_value = read_arch},
        {"--from", .read_value = read_from},
        {"--tuned", .read_value = refuse_tuned},
        {"--explain", .flag = &options->explain},
        {"--direct", .flag = &options->kernel.direct},
        {"--require-gpu", .flag = &options->kernel.require_gpu},
        {"--help", .flag = &options->help},
        {"--version", .flag = &options->version},
    };
    const char *value = strchr(word, '=');
    const char *name = arena_strndup(reader->arena, word, strcspn(word, "="));
    const char *names[COUNT_OF(known)];
    for (int at = 0; at < COUNT_OF(known); at++) {
        names[at] = known[at].name;
        if (strcmp(name, names[at]) != 0)
            continue;
        if (known[at].flag && value)
            COMPLAIN(reader, "'%s' takes no value", name);
        else if (known[at].flag)
            *known[at].flag = true;
        else if (!value || !value[1])
            COMPLAIN(reader, "'%s' needs a value, as in %s=VALUE", name, name);
        else
            known[at].read_value(reader, value + 1);
        return true;
    }
    const char *meant = nearest_spelling(name, names, COUNT_OF(names));
    if (meant)
        COMPLAIN(reader, "unknown option '%s'; did you mean '%s'?", name, meant);
    return meant != NULL;
}

/* ---- cc's options */

static string_list *list_for(struct options *options, const char *flag)
{
    if (FITS(flag, "-[lLuzTsr]", "-Wl,*", "-Xlinker", "-shared*", "-static*", "-rdynamic", "-pie",
             "-no-pie", "-nostdlib", "-nostartfiles", "-nodefaultlibs", "-fuse-ld=*"))
        return &options->link_flags;
    if (FITS(flag, "-M", "-M[MDPGTQ]", "-MMD"))
        return &options->dependency_flags;
    if (FITS(flag, "-[PC]", "-CC", "-d[MDNIU]", "-fdirectives-only"))
        return &options->listing_flags;
    return &options->flags;
}

/* False if it takes no value. The value is the next word, or for some may be joined on. */
static bool read_flag_with_value(struct reader *reader, const char *word)
{
    static const char *const joinable[] = {
        "-o",  "-x",  "-I",      "-D",       "-U",         "-L",       "-l",      "-MF",
        "-MT", "-MQ", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"};
    const char *name = NULL;
    if (FITS(word, "-[uzTB]", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-isysroot", "--param"))
        name = word;
    for (int at = 0; at < COUNT_OF(joinable); at++)
        if (strncmp(word, joinable[at], strlen(joinable[at])) == 0)
            name = joinable[at];
    if (!name)
        return false;

    struct options *options = &reader->options;
    const char *value = word[strlen(name)] ? word + strlen(name) : next_word(reader, name);
    if (!value)
        return true;
    options->names_dependency_target |= FITS(name, "-M[TQ]");
    if (FITS(name, "-o")) {
        options->output = value;
    } else if (FITS(name, "-x")) {
        reader->language = value;
    } else if (FITS(name, "-MF")) {
        options->dependency_file = value;
    } else {
        string_list *list = list_for(options, name);
        PUSH_WORDS(reader->arena, list, name, value);
    }
    return true;
}

static bool changes_types(const char *flag)
{
    if (FITS(flag, "-fsigned-char", "-fno-unsigned-char"))
        return CHAR_MIN == 0;
    if (FITS(flag, "-funsigned-char", "-fno-signed-char"))
        return CHAR_MIN != 0;
    return FITS(flag, "-m32", "-mx32", "-fshort-enums", "-fshort-wchar", "-fpack-struct*",
                "-funsigned-bitfields", "-mms-bitfields", "-fsingle-precision-constant");
}

static const char *c89_upgrade(const char *standard)
{
    if (FITS(standard, "-ansi", "-std=c89", "-std=c90", "-std=iso9899:199[04]*"))
        return "-std=c99";
    return FITS(standard, "-std=gnu89", "-std=gnu90") ? "-std=gnu99" : NULL;
}

/* Takes note of what a flag means for mesicc, and passes it on. */
static void read_flag(struct reader *reader, const char *word)
{
    struct options *options = &reader->options;
    if (FITS(word, "-E", "-M", "-MM"))
        stop_at(reader, GOAL_PREPROCESS);
    if (FITS(word, "-c", "-S", "-fsyntax-only"))
        stop_at(reader, word[1] == 'c' ? GOAL_OBJECT : word[1] == 'S' ? GOAL_ASSEMBLY : GOAL_CHECK);
    if (FITS(word, "-[cSE]", "-fsyntax-only"))
        return;
    if (FITS(word, "-ffast-math", "-Ofast", "-fno-fast-math"))
        options->kernel.fast_math = !FITS(word, "-fno-*");
    if (FITS(word, "-fopenmp", "-fno-openmp"))
        options->uses_openmp = !FITS(word, "-fno-*");
    if (FITS(word, "-Werror", "-Wno-error"))
        reader->diag->warnings_are_errors = !FITS(word, "-Wno-*");
    if (changes_types(word))
        options->abi_flag = word;
    if (FITS(word, "-std=*", "-ansi"))
        options->c89_upgrade = c89_upgrade(word);
    reader->diag->hide_warnings |= FITS(word, "-w");
    options->verbose |= FITS(word, "-v");
    options->optimises |= FITS(word, "-O*");
    options->partial_link |= FITS(word, "-r");
    options->asks_warnings |= FITS(word, "-W*") && !FITS(word, "-W[lap],*", "-Wno-*");
    options->writes_dependencies |= FITS(word, "-MD", "-MMD");
    PUSH_WORDS(reader->arena, list_for(options, word), word);
}

static void read_input(struct reader *reader, const char *path)
{
    struct input input = {path, INPUT_LIBRARY, reader->language};
    bool by_name = FITS(input.language, "none");
    if (FITS(input.language, "c") || (by_name && FITS(path, "*.[mM][cC]", "*.c"))) {
        input.kind = FITS(path, "*.[mM][cC]") ? INPUT_MC : INPUT_C;
        input.language = "c";
    } else if (!by_name || FITS(path, "*.[hisSCfF]", "*.cc", "*.cpp", "*.cxx", "*.[fF]9[05]")) {
        input.kind = INPUT_FOREIGN;
    } else if (FITS(path, "*.o")) {
        input.kind = INPUT_OBJECT;
    } else {
        PUSH_WORDS(reader->arena, &reader->options.link_flags, path);
    }
    VEC_PUSH(reader->arena, reader->options.inputs, input);
}

/* ---- The whole line */

static void check_combination(struct reader *reader)
{
    struct options *options = &reader->options;
    int sources = 0;
    VEC_EACH (input, options->inputs) {
        const char *obstacle = why_unreadable(input->path);
        if (obstacle)
            COMPLAIN(reader, "cannot read '%s': %s", input->path, obstacle);
        else if (!is_source(input) && options->goal != GOAL_LINK)
            COMPLAIN(reader, "'%s' is not a source file, and nothing is being linked", input->path);
        sources += is_source(input);
    }
    if (!options->inputs.count)
        COMPLAIN(reader, "no input files; 'mesicc --help' shows how to use it");
    else if (options->emit_folder && (options->goal != GOAL_LINK || !sources))
        COMPLAIN(reader, "--emit needs a source file, and cannot be combined with -c, -S or -E");
    else if (options->output && options->goal != GOAL_LINK && sources > 1)
        COMPLAIN(reader, "-o names one output, but there is one for each of %d sources", sources);
}

struct options read_options(struct arena *arena, struct diag *diag, int argc, char **argv)
{
    struct reader reader = {arena,    diag,        {.kernel.shared_bytes = -1},
                            argv + 1, argv + argc, "none"};
    if (argc > 1 && FITS(argv[1], "tune")) {
        COMPLAIN(&reader, "'mesicc tune' is not supported yet; block(..) sets a loop's block size");
        return reader.options;
    }
    while (reader.next < reader.end) {
        const char *word = *reader.next++;
        if (FITS(word, "-"))
            COMPLAIN(&reader, "cannot read a source from standard input; name a file");
        else if (word[0] != '-')
            read_input(&reader, word);
        else if (!read_flag_with_value(&reader, word) &&
                 !(word[1] == '-' && read_own_option(&reader, word)))
            read_flag(&reader, word);
    }
    if (!diag->error_count && !reader.options.help && !reader.options.version)
        check_combination(&reader);
    if (reader.options.standards & STANDARD_OPENMP)
        read_flag(&reader, "-fopenmp");
    if (reader.options.emit_folder)
        stop_at(&reader, GOAL_EMIT);
    return reader.options;
}
