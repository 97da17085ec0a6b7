#include "driver/options.h"

#include "driver/files.h"
#include "driver/option_reader.h"
#include "driver/tune/records.h"
#include "driver/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool is_source(const struct input *input)
{
    return input->kind != INPUT_OBJECT && input->kind != INPUT_LIBRARY;
}

const char *input_word(const struct input *input)
{
    return input->is_stream ? "-" : input->path;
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

static void read_cc(struct reader *reader, const char *program)
{
    reader->options.cc = program;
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

static void read_tuned(struct reader *reader, const char *path)
{
    reader->options.tuned_path = path;
}

static struct tune_options *options_of_tune(struct reader *reader, const char *name)
{
    if (reader->options.goal != GOAL_TUNE)
        COMPLAIN(reader, "%s is an option of 'mesicc tune'", name);
    return &reader->options.tune;
}

static void read_budget(struct reader *reader, const char *value)
{
    char *end;
    const double seconds = options_of_tune(reader, "--budget")->budget = strtod(value, &end);
    if (!FITS(value, "[0-9.]*") || !FITS(end, "", "s") || !(seconds > 0))
        COMPLAIN(reader, "--budget takes a number of seconds above 0, not '%s'", value);
}

static uint64_t seed_in(struct reader *reader, const char *name, const char *value)
{
    char *end;
    errno = 0;
    const uint64_t seed = strtoull(value, &end, 10);
    if (!FITS(value, "[0-9]*") || *end || errno)
        COMPLAIN(reader, "%s takes a whole number, not '%s'", name, value);
    return seed;
}

static void read_seed(struct reader *reader, const char *value)
{
    options_of_tune(reader, "--seed")->seed = seed_in(reader, "--seed", value);
}

static void read_random_plans(struct reader *reader, const char *value)
{
    const struct tuning tuning = {.is_random = true,
                                  .seed = seed_in(reader, "--random-plans", value)};
    reader->options.kernel.tuning = arena_copy(reader->arena, &tuning, sizeof tuning);
}

static void read_strategy(struct reader *reader, const char *value)
{
    if (!FITS(value, "guided", "random", "exhaustive"))
        COMPLAIN(reader, "--strategy takes guided, random or exhaustive, not '%s'", value);
    options_of_tune(reader, "--strategy")->strategy = FITS(value, "guided")   ? STRATEGY_GUIDED
                                                      : FITS(value, "random") ? STRATEGY_RANDOM
                                                                              : STRATEGY_EXHAUSTIVE;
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
        {"--cc", .read_value = read_cc},
        {"--emit", .read_value = read_emit},
        {"--shared-mem", .read_value = read_shared_mem},
        {"--stage", .read_value = read_stage},
        {"--arch", .read_value = read_arch},
        {"--from", .read_value = read_from},
        {"--tuned", .read_value = read_tuned},
        {"--random-plans", .read_value = read_random_plans},
        {"--budget", .read_value = read_budget},
        {"--seed", .read_value = read_seed},
        {"--strategy", .read_value = read_strategy},
        {"--explain", .flag = &options->explain},
        {"--direct", .flag = &options->kernel.direct},
        {"--require-gpu", .flag = &options->kernel.require_gpu},
        {"--link-flags", .flag = &options->prints_link_flags},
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

/* ---- The whole line */

static void check_inputs(struct reader *reader)
{
    const struct options *options = &reader->options;
    VEC_EACH (input, options->inputs) {
        const char *obstacle = input->is_stream ? NULL : why_unreadable(input->path);
        if (obstacle)
            COMPLAIN(reader, "cannot read '%s': %s", input->path, obstacle);
        else if (input->is_stream && options->emit_folder)
            COMPLAIN(reader, "--emit names its files after the source, so '%s' must be a file",
                     input->path);
        else if (!is_source(input) && options->goal != GOAL_LINK)
            diag_warning(reader->diag, (struct loc){0},
                         "'%s' is not a source file, and nothing is being linked", input->path);
    }
}

/* With no input, cc still links what the linker's flags name, or says what -v asks. */
static void settle_empty_line(struct reader *reader)
{
    struct options *options = &reader->options;
    if (options->verbose || any_fits(options->link_flags, "-Wl,-[vV]") ||
        any_fits(options->link_flags, "--version"))
        stop_at(reader, GOAL_QUERY);
    else if (options->goal != GOAL_LINK || options->emit_folder ||
             !(has_word(options->link_flags, "-l") || any_fits(options->link_flags, "-Wl,*")))
        COMPLAIN(reader, "no input files; 'mesicc --help' shows how to use it");
}

static void check_combination(struct reader *reader)
{
    struct options *options = &reader->options;
    int sources = 0, headers = 0;
    VEC_EACH (input, options->inputs) {
        sources += is_source(input);
        headers += input->kind == INPUT_HEADER;
    }
    if (headers && headers == options->inputs.count)
        stop_at(reader, GOAL_OBJECT);
    check_inputs(reader);
    if (!options->inputs.count)
        settle_empty_line(reader);
    else if (options->emit_folder && (options->goal != GOAL_LINK || !sources))
        COMPLAIN(reader, "--emit needs a source file, and cannot be combined with -c, -S or -E");
    else if (options->output && options->goal != GOAL_LINK && sources > 1)
        COMPLAIN(reader, "-o names one output, but there is one for each of %d sources", sources);
}

static void read_word(struct reader *reader, const char *word)
{
    /* CMake puts the compiler after its launcher's last word. */
    if (FITS(word, "--cc") && reader->next < reader->end)
        read_cc(reader, *reader->next++);
    else if (!FITS(word, "-?*"))
        read_input(reader, word);
    else if (!FITS(word, "--*") || FITS(word, "--help=*") ||
             !(read_long_name(reader, word) || read_own_option(reader, word)))
        read_cc_option(reader, word);
}

/* What follows `--` is the program's, and stays as it is. Returns how many words are ours. */
static int split_tune_line(struct reader *reader, int argc, char **argv)
{
    int own = 0;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    for (int at = own + 1; at < argc; at++)
        PUSH_WORDS(reader->arena, &reader->options.tune.arguments, argv[at]);
    reader->options.goal = GOAL_TUNE;
    return own;
}

static void check_tune_line(struct reader *reader)
{
    const struct options *options = &reader->options;
    if (!options->inputs.count)
        COMPLAIN(reader, "no input files; the usage is 'mesicc tune prog.mc [-- arguments]'");
    if (options->emit_folder || options->kernel.direct)
        COMPLAIN(reader, "'mesicc tune' cannot be combined with --emit or --direct");
    VEC_EACH (input, options->inputs) {
        const char *obstacle =
            input->is_stream ? "a source is read more than once" : why_unreadable(input->path);
        if (obstacle)
            COMPLAIN(reader, "cannot read '%s': %s", input->path, obstacle);
    }
}

struct options read_options(struct arena *arena, struct diag *diag, int argc, char **argv)
{
    struct reader reader = {
        .arena = arena, .diag = diag, .options = {.kernel.shared_bytes = -1}, .language = "none"};
    const bool tunes = argc > 1 && FITS(argv[1], "tune");
    if (tunes)
        argc = split_tune_line(&reader, argc - 1, ++argv);
    string_list words = expand_response_files(arena, diag, argc, argv);
    reader.next = words.items;
    reader.end = words.items + words.count;
    while (reader.next < reader.end)
        read_word(&reader, *reader.next++);
    if (reader.options.version || reader.options.prints_link_flags)
        stop_at(&reader, GOAL_QUERY);
    if (!diag->error_count && !reader.options.help && reader.options.goal != GOAL_QUERY)
        (tunes ? check_tune_line : check_combination)(&reader);
    if (reader.options.kernel.tuning && (reader.options.tuned_path || tunes))
        COMPLAIN(&reader, "--random-plans cannot be combined with --tuned or 'mesicc tune'");
    else if (reader.options.tuned_path && !tunes)
        reader.options.kernel.tuning = read_tuning(arena, diag, reader.options.tuned_path);
    if (reader.options.standards & STANDARD_OPENMP)
        read_cc_option(&reader, "-fopenmp");
    if (reader.options.standards & STANDARD_OPENACC) {
        if (has_word(reader.options.flags, "-fopenacc"))
            read_cc_option(&reader, "-fno-openacc");
        read_cc_option(&reader, "-D_OPENACC=201711");
        PUSH_WORDS(arena, &reader.options.flags, "-Wno-unknown-pragmas");
    }
    if (reader.options.emit_folder)
        stop_at(&reader, GOAL_EMIT);
    return reader.options;
}
