/* cc's options and inputs. Checking them is left to cc. Each is put in the list of the step that
 * needs it, and those that also matter to mesicc, such as -g and -ffast-math, are noted. */
#include "driver/options/reader.h"

#include "driver/files.h"
#include "driver/words.h"
#include "support/text.h"

#include <limits.h>
#include <string.h>

void stop_at(struct reader *reader, enum goal goal)
{
    if (goal > reader->options.goal)
        reader->options.goal = goal;
}

static string_list *list_for(struct options *options, const char *flag)
{
    if (MATCHES(flag, "-[lLuzTsreh]", "-T*", "-Wl,*", "-Xlinker", "-shared*", "-static*",
                "-rdynamic", "-pie", "-no-pie", "-nostdlib", "-nostartfiles", "-nodefaultlibs",
                "-fuse-ld=*"))
        return &options->link_flags;
    if (MATCHES(flag, "-include", "-imacros"))
        return &options->forced_includes;
    if (MATCHES(flag, "-M", "-M[MDPGTQ]", "-MMD"))
        return &options->dependency_flags;
    if (MATCHES(flag, "-[PC]", "-CC", "-d[MDNIU]", "-fdirectives-only", "-fdebug-cpp", "-Wp,-[PC]"))
        return &options->listing_flags;
    return &options->flags;
}

/* ---- Options with a value */

static void take_value(struct reader *reader, const char *name, const char *value)
{
    struct options *options = &reader->options;
    options->names_dependency_target |= MATCHES(name, "-M[TQ]");
    reader->follows_linker_flag = MATCHES(name, "-Xlinker");
    if (MATCHES(name, "-o", "-MF") && !*value)
        OPTION_ERROR(reader, "'%s' needs a value", name);
    else if (MATCHES(name, "-o"))
        options->output = value;
    else if (MATCHES(name, "-x"))
        reader->language = value;
    else if (MATCHES(name, "-MF"))
        options->dependency_file = value;
    else
        PUSH_WORDS(reader->arena, list_for(options, name), name, value);
}

static const char *next_word(struct reader *reader, const char *option)
{
    if (reader->next < reader->end)
        return *reader->next++;
    OPTION_ERROR(reader, "'%s' needs a value", option);
    return NULL;
}

/* The length of the option that `word` starts with, or 0 if that takes no value. The value is the
 * next word, or for some may be joined on. Others with a joined value pass as single words. */
static size_t length_before_value(const char *word)
{
    static const char *const joinable[] = {
        "-o",  "-x",  "-I",      "-D",       "-U",         "-L",       "-l",      "-MF",
        "-MT", "-MQ", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"};
    if (MATCHES(word, "-[uzTBAehRF]", "-Tbss", "-Tdata", "-Ttext", "-Xlinker", "-Xassembler",
                "-Xpreprocessor", "-isysroot", "-imultilib", "-imultiarch", "-iprefix",
                "-iwithprefix", "-iwithprefixbefore", "-aux-info", "-dumpbase", "-dumpbase-ext",
                "-dumpdir", "-specs", "-wrapper", "--param", "--specs", "--sysroot") ||
        MATCHES(word, "-Xclang", "-mllvm", "-target", "-arch", "-include-pch",
                "-MJ")) /* clang's. */
        return strlen(word);
    for (int at = 0; at < COUNT_OF(joinable); at++)
        if (starts_with(word, joinable[at]))
            return strlen(joinable[at]);
    return 0;
}

/* ---- Options of one word */

static bool changes_types(const char *flag)
{
    if (MATCHES(flag, "-fsigned-char", "-fno-unsigned-char"))
        return CHAR_MIN == 0;
    if (MATCHES(flag, "-funsigned-char", "-fno-signed-char"))
        return CHAR_MIN != 0;
    return MATCHES(flag, "-m32", "-mx32", "-fshort-enums", "-fshort-wchar", "-fpack-struct*",
                   "-funsigned-bitfields", "-mms-bitfields", "-fsingle-precision-constant");
}

/* The last option of each kind counts. */
static void note_charset(struct options *options, const char *word)
{
    if (MATCHES(word, "-fexec-charset=*"))
        options->charset_flag = MATCHES(word, "*=[Uu][Tt][Ff]-8", "*=[Uu][Tt][Ff]8") ? NULL : word;
    if (MATCHES(word, "-fwide-exec-charset=*"))
        options->wide_charset_flag = MATCHES(word, "*=UTF-32LE", "*=utf-32le") ? NULL : word;
}

static const char *c89_upgrade(const char *standard)
{
    if (MATCHES(standard, "-ansi", "-std=c89", "-std=c90", "-std=iso9899:199[04]*"))
        return "-std=c99";
    return MATCHES(standard, "-std=gnu89", "-std=gnu90") ? "-std=gnu99" : NULL;
}

static void note_goal(struct reader *reader, const char *word)
{
    if (MATCHES(word, "-dumpversion", "-dumpfullversion", "-dumpmachine", "-dumpspecs", "-print-*",
                "--print-*", "--help=*", "--target-help", "-###", "-Wl,--version", "-Wl,--help"))
        stop_at(reader, GOAL_QUERY);
    else if (MATCHES(word, "-E", "-M", "-MM"))
        stop_at(reader, GOAL_PREPROCESS);
    else if (MATCHES(word, "-c", "-S", "-fsyntax-only"))
        stop_at(reader, word[1] == 'c' ? GOAL_OBJECT : word[1] == 'S' ? GOAL_ASSEMBLY : GOAL_CHECK);
}

static void note_meaning(struct reader *reader, const char *word)
{
    struct options *options = &reader->options;
    if (MATCHES(word, "-ffast-math", "-Ofast", "-fno-fast-math"))
        options->kernel.fast_math = !MATCHES(word, "-fno-*");
    if (MATCHES(word, "-fopenmp", "-fno-openmp"))
        options->uses_openmp = !MATCHES(word, "-fno-*");
    if (MATCHES(word, "-Werror", "-Wno-error"))
        reader->diag->warnings_are_errors = !MATCHES(word, "-Wno-*");
    if (MATCHES(word, "-g", "-g[0-3]", "-ggdb*", "-gdwarf", "-gdwarf-*", "-gline-tables-only"))
        options->debugs = !MATCHES(word, "-g0", "-ggdb0");
    if (changes_types(word))
        options->abi_flag = word;
    note_charset(options, word);
    if (MATCHES(word, "-std=*", "-ansi"))
        options->c89_upgrade = c89_upgrade(word);
    reader->follows_linker_flag = MATCHES(word, "-Wl,*");
    reader->diag->hide_warnings |= MATCHES(word, "-w");
    options->verbose |= MATCHES(word, "-v");
    options->optimises |= MATCHES(word, "-O*");
    options->omits_runtime |= MATCHES(word, "-r", "-nostdlib", "-nodefaultlibs", "-m32", "-mx32");
    options->asks_warnings |= MATCHES(word, "-W*") && !MATCHES(word, "-W[lap],*", "-Wno-*");
    options->writes_dependencies |= MATCHES(word, "-MD", "-MMD");
    options->writes_side_files |=
        MATCHES(word, "-coverage", "-ftest-coverage", "-fprofile-*", "-gsplit-dwarf",
                "-fstack-usage", "-fcallgraph-info*", "-fdump-*", "-save-temps*");
}

/* -Wp,-MD,FILE,... speaks to the preprocessor directly, where -MD takes the file's name. */
static void read_dependency_list(struct reader *reader, const char *word)
{
    string_list words = {0};
    for (char *rest = arena_format(reader->arena, "%s", word + strlen("-Wp,")); rest;) {
        const char *part = strsep(&rest, ",");
        PUSH_WORDS(reader->arena, &words, part, MATCHES(part, "-MD", "-MMD") ? "-MF" : NULL);
    }
    const char *const *next = reader->next, *const *end = reader->end;
    reader->end = words.items + words.count;
    for (reader->next = words.items; reader->next < reader->end;)
        read_cc_option(reader, *reader->next++);
    reader->next = next;
    reader->end = end;
}

void read_cc_option(struct reader *reader, const char *word)
{
    size_t length = length_before_value(word);
    if (length > 0) {
        const char *name = arena_strndup(reader->arena, word, length);
        const char *value = word[length] ? word + length : next_word(reader, name);
        if (value)
            take_value(reader, name, value);
    } else if (MATCHES(word, "-Wp,-M*")) {
        read_dependency_list(reader, word);
    } else {
        note_goal(reader, word);
        note_meaning(reader, word);
        if (!MATCHES(word, "-[cSE]", "-fsyntax-only"))
            PUSH_WORDS(reader->arena, list_for(&reader->options, word), word);
    }
}

bool read_long_name(struct reader *reader, const char *word)
{
    /* A long name that ends in `=` takes a value, which may be the next word instead. */
    static const char *const names[][2] = {
        {"--output=", "-o"},        {"--language=", "-x"},
        {"--include=", "-include"}, {"--imacros=", "-imacros"},
        {"--define-macro=", "-D"},  {"--undefine-macro=", "-U"},
        {"--std=", "-std="},        {"--include-directory=", "-I"},
        {"--entry=", "-e"},         {"--library-directory=", "-L"},
        {"--force-link=", "-u"},    {"--compile", "-c"},
        {"--assemble", "-S"},       {"--preprocess", "-E"},
        {"--dependencies", "-M"},   {"--user-dependencies", "-MM"},
        {"--verbose", "-v"},        {"--debug", "-g"},
        {"--shared", "-shared"},    {"--static", "-static"},
        {"--ansi", "-ansi"},        {"--coverage", "-coverage"},
        {"--openmp", "-fopenmp"},   {"--save-temps", "-save-temps"},
    };
    size_t length = strcspn(word, "=");
    for (int at = 0; at < COUNT_OF(names); at++) {
        const char *name = names[at][0];
        if (strcspn(name, "=") != length || strncmp(name, word, length) != 0)
            continue;
        const char *value = word[length]   ? word + length + 1
                            : name[length] ? next_word(reader, word)
                                           : "";
        if (value)
            read_cc_option(reader, arena_format(reader->arena, "%s%s", names[at][1], value));
        return true;
    }
    return false;
}

/* ---- Inputs */

static enum input_kind kind_of(const char *path, const char *language)
{
    bool by_name = MATCHES(language, "none");
    if (MATCHES(language, "c") || (by_name && MATCHES(path, "*.[mM][cC]", "*.c", "-")))
        return MATCHES(path, "*.[mM][cC]") ? INPUT_MC : INPUT_C;
    if (by_name ? MATCHES(path, "*.[hH]", "*.hh", "*.hpp") : MATCHES(language, "*-header"))
        return INPUT_HEADER;
    if (!by_name || MATCHES(path, "*.[isSCfFm]", "*.ii", "*.sx", "*.cc", "*.cpp", "*.cxx", "*.c++",
                            "*.[fF]9[05]", "*.[fF]0[38]"))
        return INPUT_FOREIGN;
    return MATCHES(path, "*.o") ? INPUT_OBJECT : INPUT_LIBRARY;
}

void read_input(struct reader *reader, const char *path)
{
    struct input input = {path, kind_of(path, reader->language), reader->language, false};
    if (input.kind == INPUT_MC || input.kind == INPUT_C)
        input.language = "c";
    input.is_stream = is_source(&input) && is_stream(path);
    if (input.kind == INPUT_LIBRARY)
        PUSH_WORDS(reader->arena, &reader->options.link_flags, path);
    /* cc hands the linker any word that it does not know, so `-Wl,-rpath /opt/lib` works. */
    if (input.kind != INPUT_LIBRARY || !reader->follows_linker_flag || !why_unreadable(path))
        VEC_PUSH(reader->arena, reader->options.inputs, input);
    reader->follows_linker_flag = false;
}
