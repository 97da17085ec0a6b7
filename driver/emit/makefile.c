/* File names stand in recipes, quoted for the shell, because a rule's first line cannot spell
 * every name. That line lists the files that it can; if it cannot list all, make always builds. */
#include "driver/emit/makefile.h"

#include "driver/cc.h"
#include "driver/files.h"
#include "driver/nvcc.h"
#include "driver/words.h"

#include <string.h>

/* The oldest that every nvcc from 11.8 to 13 builds for. */
static const char oldest_architecture[] = "75";

/* For a folder whose name a shell would expand: nvcc then reads the source from standard input. */
static const char odd_folders[] = "# nvcc hands the full names of its files to a shell.\n"
                                  "FOLDERS = $(CURDIR)$(value TMPDIR)\n"
                                  "ifneq ($(findstring $$,$(FOLDERS))$(findstring `,$(FOLDERS)),)\n"
                                  "export TMPDIR = /tmp\n"
                                  "PIPED = -x cu - <\n"
                                  "endif\n";

enum { LINE_WIDTH = 96 };

struct printer {
    const struct job *job;
    const struct mirror *mirror;
    struct text out;
    bool in_recipe;
    bool breaks_line;  /* A word holds a line break, which make has no way to quote. */
    string_list built; /* What `make clean` removes. */
};

const char *build_stem(const struct job *job, const struct input *input)
{
    const char *stem = path_stem(job->arena, input->path);
    if (is_plain_word(stem))
        return stem;
    return arena_format(job->arena, "source%td", input - job->options->inputs.items + 1);
}

/* Appends a word that both make and the shell will leave as it is. */
static void print_word(struct printer *printer, const char *word)
{
    struct text *out = &printer->out;
    const char *quoted = shell_word(out->arena, word);
    size_t column = strlen(strrchr(text_string(out), '\n'));
    text_print(out, "%s", column + strlen(quoted) < LINE_WIDTH ? " " : " \\\n    ");
    for (const char *at = quoted; *at; at++) {
        printer->breaks_line |= *at == '\n';
        if (*at == '$')
            text_print(out, "$$");
        else if (*at == '#' && !printer->in_recipe)
            text_print(out, "$(shell printf '\\043')");
        else
            text_append(out, at, 1);
    }
}

static void print_words(struct printer *printer, string_list words)
{
    VEC_EACH (word, words)
        print_word(printer, *word);
}

static void print_line(struct printer *printer, const char *start, string_list words)
{
    text_print(&printer->out, "%s", start);
    print_words(printer, words);
    text_print(&printer->out, "\n");
}

/* A name that no tool takes for an option. */
static const char *file_word(struct arena *arena, const char *stem, const char *suffix)
{
    return arena_format(arena, "%s%s%s", stem[0] == '-' || stem[0] == '@' ? "./" : "", stem,
                        suffix);
}

static void print_variables(struct printer *printer, bool uses_cuda)
{
    const struct job *job = printer->job;
    const char *cc = chosen_cc(job);
    if (cc) {
        string_list words = {0};
        PUSH_WORDS(job->arena, &words, strchr(cc, '/') ? path_absolute(job->arena, cc) : cc);
        print_line(printer, "CC =", words);
    }
    if (uses_cuda) {
        string_list architectures = {0};
        if (job->options->arch)
            PUSH_WORDS(job->arena, &architectures, job->options->arch);
        else
            architectures = portable_architectures(job->arena, oldest_architecture);
        text_line(&printer->out, "NVCC = $(or $(shell command -v nvcc),/usr/local/cuda/bin/nvcc)");
        print_line(printer, "NVCCFLAGS =", nvcc_flags(job, architectures));
        text_print(&printer->out, "%s", odd_folders);
    }
    string_list flags = mirrored_flags(printer->mirror, job->options->flags);
    push_list(job->arena, &flags, header_flags(job, "runtime"));
    print_line(printer, "FLAGS =", flags);
    print_line(printer, "HOSTFLAGS =", host_flags(job));
    print_line(printer, "LIBS =", mirrored_flags(printer->mirror, job->options->link_flags));
    print_line(printer, "RUNTIME =", runtime_link_flags(job, "runtime"));
}

static void print_nvcc(struct printer *printer, const struct translation *translation)
{
    struct arena *arena = printer->job->arena;
    const char *stem = path_stem(arena, translation->input->path);
    const char *plain = build_stem(printer->job, translation->input);
    const char *source = file_word(arena, plain, ".cu"),
               *fatbin = translation->embedded.cuda_fatbin;
    if (strcmp(stem, plain) != 0) { /* nvcc hands its file names to a shell. */
        string_list words = {0};
        PUSH_WORDS(arena, &words, file_word(arena, stem, ".cu"), source);
        print_line(printer, "\tcp", words);
        PUSH_WORDS(arena, &printer->built, source);
    }
    text_line(&printer->out, "\t$(NVCC) $(NVCCFLAGS) -o %s $(PIPED) %s", fatbin, source);
    PUSH_WORDS(arena, &printer->built, fatbin);
}

/* Prints the commands that compile one source, and returns the name of its object. */
static const char *print_compile(struct printer *printer, const struct translation *translation)
{
    struct arena *arena = printer->job->arena;
    const struct input *input = translation->input;
    const char *object = file_word(arena, build_stem(printer->job, input), ".o");
    string_list search = {0};
    string_list files = mirrored_flags(printer->mirror, source_flags(printer->job, translation));
    if (translation->embedded.cuda_fatbin)
        print_nvcc(printer, translation);
    if (translation->host) {
        PUSH_WORDS(arena, &search, "-iquote", "runtime", "-iquote",
                   mirrored_path(printer->mirror, path_folder(arena, input->path)));
        PUSH_WORDS(arena, &files, file_word(arena, path_stem(arena, input->path), ".host.c"));
    } else {
        PUSH_WORDS(arena, &files, "-x", input->language,
                   mirrored_path(printer->mirror, input->path));
    }
    PUSH_WORDS(arena, &files, "-o", object);
    text_print(&printer->out, "\t$(CC)");
    print_words(printer, search);
    print_line(printer, translation->host ? " $(FLAGS) $(HOSTFLAGS) -c" : " $(FLAGS) -c", files);
    PUSH_WORDS(arena, &printer->built, object);
    return object;
}

static void print_rule_head(struct printer *printer, const char *program, string_list files)
{
    struct text *out = &printer->out;
    string_list listed = {0};
    VEC_EACH (file, files)
        if (is_plain_word(*file))
            VEC_PUSH(out->arena, listed, *file);
    bool is_phony = !is_plain_word(program) || listed.count < files.count;
    const char *goal = is_plain_word(program) ? program : "all";
    text_print(out, "\n.PHONY: clean%s%s\n\n%s: Makefile", is_phony ? " " : "",
               is_phony ? goal : "", goal);
    print_line(printer, "", listed);
}

const char *print_makefile(const struct job *job, translation_list translations,
                           const struct mirror *mirror, string_list files)
{
    struct arena *arena = job->arena;
    struct printer printer = {.job = job, .mirror = mirror, .out = {.arena = arena}};
    const char *output = job->options->output;
    const char *program =
        output ? path_name(output) : path_stem(arena, translations.items[0]->input->path);
    string_list taken = {0};
    PUSH_WORDS(arena, &taken, "", "Makefile", "clean", "runtime", "inputs");
    if (has_word(taken, program) || has_word(files, program)) {
        JOB_ERROR(job, "an emitted program cannot be named '%s'; give it another name with -o",
                  program);
        return NULL;
    }
    bool uses_cuda = false;
    VEC_EACH (each, translations)
        uses_cuda |= (*each)->embedded.cuda_fatbin != NULL;

    text_line(&printer.out, MAKEFILE_MARK " `make` builds the program, and needs no mesicc.\n");
    print_variables(&printer, uses_cuda);
    print_rule_head(&printer, program, files);
    printer.in_recipe = true;
    string_list link = {0};
    PUSH_WORDS(arena, &link, "-o", file_word(arena, program, ""));
    PUSH_WORDS(arena, &printer.built, VEC_LAST(link));
    VEC_EACH (each, translations)
        VEC_PUSH(arena, link, print_compile(&printer, *each));
    VEC_EACH (input, job->options->inputs)
        if (input->kind == INPUT_OBJECT)
            VEC_PUSH(arena, link, mirrored_path(mirror, input->path));
    text_print(&printer.out, "\t$(CC) $(FLAGS)");
    print_words(&printer, link);
    text_line(&printer.out, " $(LIBS) $(RUNTIME)");
    print_line(&printer, "\nclean:\n\trm -f", printer.built);

    if (!printer.breaks_line)
        return text_string(&printer.out);
    JOB_ERROR(job, "a Makefile cannot hold a file name or an option with a line break in it");
    return NULL;
}
