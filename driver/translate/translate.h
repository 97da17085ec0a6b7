/* One source through the compiler: from cc's preprocessor to the text of the files it becomes. */
#ifndef DRIVER_TRANSLATE_TRANSLATE_H
#define DRIVER_TRANSLATE_TRANSLATE_H

#include "codegen/host/host_file.h"
#include "driver/job.h"

struct translation {
    const struct input *input;
    const struct source *preprocessed; /* Null for a source that is not C. */
    const char *host;                  /* Null for a source that goes to cc unchanged. */
    const char *cuda, *opencl;         /* Null for a target that is not built. */
    struct device_files embedded;      /* The files that `host` needs when it is compiled. */
    bool has_dependencies;             /* What -MMD asks for has been written. */
    bool holds_headers;                /* As in struct host_file. */
    bool is_tuned;                     /* One of its loops has an entry in the file of --tuned. */
};

typedef VEC(const struct translation *) translation_list;

/* The device code will lie where `names` says. Null after errors, which have been reported. */
const struct translation *translate(struct job *job, const struct input *input,
                                    struct device_files names);

/* The flags that depend on which text cc compiles: the user's own, or the preprocessor's. */
string_list source_flags(const struct job *job, const struct translation *translation);

/* Warns if --tuned serves no loop of the program that these make. False if that is an error. */
bool check_tuning_is_used(const struct job *job, translation_list translations);

/* Adds -MMD and the related flags to a command that preprocesses `input`. False after an error. */
bool push_dependency_flags(struct job *job, string_list *command, const struct input *input);

#endif
