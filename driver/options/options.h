/* The command line. mesicc's own options are checked here; all others are cc's, and are only
 * sorted by the step that needs them. */
#ifndef DRIVER_OPTIONS_OPTIONS_H
#define DRIVER_OPTIONS_OPTIONS_H

#include "driver/tune/explorer.h"
#include "kernel/compile.h"
#include "lexer/standard.h"
#include "support/diag.h"

/* Where the run stops. Of several that are asked for, the last in this list wins. */
enum goal {
    GOAL_LINK,
    GOAL_OBJECT,
    GOAL_ASSEMBLY,
    GOAL_CHECK,
    GOAL_PREPROCESS,
    GOAL_EMIT,
    GOAL_TUNE,
    GOAL_QUERY /* Nothing is built: a question such as -dumpversion is answered. */
};

enum target { TARGET_CUDA = 1, TARGET_OPENCL = 2, TARGET_CPU = 4 };

enum input_kind {
    INPUT_MC,      /* Always translated, so that its functions guard their own data. */
    INPUT_C,       /* Translated only if it holds an annotation, or under --from. */
    INPUT_FOREIGN, /* A source in another of cc's languages. */
    INPUT_HEADER,  /* cc precompiles it. */
    INPUT_OBJECT,
    INPUT_LIBRARY
};

struct input {
    const char *path;
    enum input_kind kind;
    const char *language; /* For cc's -x. */
    bool is_stream;       /* Standard input or a pipe, which can be read only once. */
};

/* Of `mesicc tune`. */
struct tune_options {
    double budget; /* In seconds; 0 for the default. */
    uint64_t seed;
    enum strategy strategy;
    string_list arguments; /* The program's. */
};

/* In the lists of flags, one that takes a value (-I, -l) is always two words. */
struct options {
    enum goal goal;
    bool help, version, prints_link_flags, verbose, explain;
    const char *output, *emit_folder, *cc; /* Each may be null. */
    unsigned targets;                      /* 0 for the default. */
    unsigned standards;                    /* Of --from. */
    const char *arch;                      /* The NN of sm_NN, or null. */
    struct kernel_options kernel;
    const char *tuned_path; /* Or null. */
    struct tune_options tune;
    VEC(struct input) inputs;

    string_list flags;           /* For every run of cc. */
    string_list forced_includes; /* Each -include and -imacros. */
    string_list link_flags;      /* With the libraries among the inputs, in order. */
    string_list listing_flags;   /* These shape the text of -E, and would spoil ours. */
    bool optimises, asks_warnings, uses_openmp, debugs; /* -O, -W, -fopenmp and -g. */
    bool omits_runtime;     /* The link is partial, or not of a program that could hold it. */
    bool writes_side_files; /* Such as gcov's notes, which cc names after its output. */
    const char *abi_flag;   /* One that changes C's types in a way that kernels do not follow. */
    /* Or null: those that give strings, and wide strings, another encoding than kernels use. */
    const char *charset_flag, *wide_charset_flag;
    const char *c89_upgrade; /* Under C89, the -std= that generated code needs; else null. */

    bool writes_dependencies;     /* -MD or -MMD. */
    bool names_dependency_target; /* -MT or -MQ. */
    const char *dependency_file;  /* Of -MF, or null. */
    string_list dependency_flags;
};

/* Errors go to `diag`, which also takes -w and -Werror. */
struct options read_options(struct arena *arena, struct diag *diag, int argc, char **argv);

bool is_source(const struct input *input);
int count_sources(const struct options *options);

/* The word that names the input to cc. A stream comes on cc's standard input. */
const char *input_word(const struct input *input);

#endif
