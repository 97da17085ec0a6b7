#include "driver/options/options.h"

#include "driver/files.h"
#include "driver/options/reader.h"
#include "driver/tune/results/records.h"
#include "driver/words.h"

#include <string.h>

bool is_source(const struct input *input)
{
    return input->kind != INPUT_OBJECT && input->kind != INPUT_LIBRARY;
}

int count_sources(const struct options *options)
{
    int count = 0;
    VEC_EACH (input, options->inputs)
        count += is_source(input);
    return count;
}

const char *input_word(const struct input *input)
{
    return input->is_stream ? "-" : input->path;
}

static void check_inputs(struct reader *reader)
{
    const struct options *options = &reader->options;
    VEC_EACH (input, options->inputs) {
        const char *obstacle = input->is_stream ? NULL : why_unreadable(input->path);
        if (obstacle)
            OPTION_ERROR(reader, "cannot read '%s': %s", input->path, obstacle);
        else if (input->is_stream && options->emit_folder)
            OPTION_ERROR(reader, "--emit names its files after the source, so '%s' must be a file",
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
    if (options->verbose || any_matches(options->link_flags, "-Wl,-[vV]") ||
        any_matches(options->link_flags, "--version"))
        stop_at(reader, GOAL_QUERY);
    else if (options->goal != GOAL_LINK || options->emit_folder ||
             !(has_word(options->link_flags, "-l") || any_matches(options->link_flags, "-Wl,*")))
        OPTION_ERROR(reader, "no input files; 'mesicc --help' shows how to use it");
}

static void check_combination(struct reader *reader)
{
    struct options *options = &reader->options;
    const int sources = count_sources(options);
    int headers = 0;
    VEC_EACH (input, options->inputs)
        headers += input->kind == INPUT_HEADER;
    if (headers && headers == options->inputs.count)
        stop_at(reader, GOAL_OBJECT);
    check_inputs(reader);
    if (!options->inputs.count)
        settle_empty_line(reader);
    else if (options->emit_folder && (options->goal != GOAL_LINK || !sources))
        OPTION_ERROR(reader,
                     "--emit needs a source file, and cannot be combined with -c, -S or -E");
    else if (options->output && options->goal != GOAL_LINK && sources > 1)
        OPTION_ERROR(reader, "-o names one output, but there is one for each of %d sources",
                     sources);
}

static void read_word(struct reader *reader, const char *word)
{
    /* CMake puts the compiler after its launcher's last word. */
    if (MATCHES(word, "--cc") && reader->next < reader->end)
        reader->options.cc = *reader->next++;
    else if (!MATCHES(word, "-?*"))
        read_input(reader, word);
    else if (!MATCHES(word, "--*") || MATCHES(word, "--help=*") ||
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
        OPTION_ERROR(reader, "no input files; the usage is 'mesicc tune prog.mc [-- arguments]'");
    if (options->emit_folder || options->kernel.direct)
        OPTION_ERROR(reader, "'mesicc tune' cannot be combined with --emit or --direct");
    VEC_EACH (input, options->inputs) {
        const char *obstacle =
            input->is_stream ? "a source is read more than once" : why_unreadable(input->path);
        if (obstacle)
            OPTION_ERROR(reader, "cannot read '%s': %s", input->path, obstacle);
    }
}

/* Under --from, a source sees the macros that a compiler for that standard would define. */
static void add_flags_of_standards(struct reader *reader)
{
    if (reader->options.standards & STANDARD_OPENMP)
        read_cc_option(reader, "-fopenmp");
    if (reader->options.standards & STANDARD_OPENACC) {
        if (has_word(reader->options.flags, "-fopenacc"))
            read_cc_option(reader, "-fno-openacc");
        read_cc_option(reader, "-D_OPENACC=201711");
        PUSH_WORDS(reader->arena, &reader->options.flags, "-Wno-unknown-pragmas");
    }
}

struct options read_options(struct arena *arena, struct diag *diag, int argc, char **argv)
{
    struct reader reader = {
        .arena = arena, .diag = diag, .options = {.kernel.shared_bytes = -1}, .language = "none"};
    const bool tunes = argc > 1 && MATCHES(argv[1], "tune");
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
        OPTION_ERROR(&reader, "--random-plans cannot be combined with --tuned or 'mesicc tune'");
    else if (reader.options.tuned_path && !tunes)
        reader.options.kernel.tuning = read_tuning(arena, diag, reader.options.tuned_path);
    add_flags_of_standards(&reader);
    if (reader.options.emit_folder)
        stop_at(&reader, GOAL_EMIT);
    return reader.options;
}
