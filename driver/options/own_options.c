/* mesicc's own options. Each is `--name` or `--name=value`, and its value is checked here. */
#include "driver/options/reader.h"

#include "driver/words.h"
#include "support/spelling.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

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
            OPTION_ERROR(reader, "unknown target '%s': --target takes cuda, opencl and cpu", name);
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
    long scale = MATCHES(unit, "[Kk]") ? 1024 : MATCHES(unit, "M") ? 1024 * 1024 : *unit == '\0';
    if (!MATCHES(value, "[0-9]*") || errno || !scale || number > INT32_MAX / scale)
        OPTION_ERROR(reader,
                     "--shared-mem takes a number of bytes, such as 0, 16384 or 48K, not '%s'",
                     value);
    else
        reader->options.kernel.shared_bytes = number * scale;
}

static void read_stage(struct reader *reader, const char *value)
{
    if (!MATCHES(value, "auto", "always"))
        OPTION_ERROR(reader, "--stage takes auto or always, not '%s'", value);
    reader->options.kernel.stage_always = MATCHES(value, "always");
}

static void read_arch(struct reader *reader, const char *value)
{
    if (MATCHES(value, "sm_[1-9][0-9]", "sm_[1-9][0-9][0-9af]", "sm_[1-9][0-9][0-9][af]"))
        reader->options.arch = value + strlen("sm_");
    else
        OPTION_ERROR(reader, "--arch takes a CUDA architecture, such as sm_90, not '%s'", value);
}

static void read_from(struct reader *reader, const char *list)
{
    for (char *rest = arena_format(reader->arena, "%s", list); rest;) {
        const char *name = strsep(&rest, ",");
        if (MATCHES(name, "openmp", "openacc"))
            reader->options.standards |=
                MATCHES(name, "openmp") ? STANDARD_OPENMP : STANDARD_OPENACC;
        else
            OPTION_ERROR(reader, "--from takes openmp and openacc, not '%s'", name);
    }
}

static void read_tuned(struct reader *reader, const char *path)
{
    reader->options.tuned_path = path;
}

static struct tune_options *options_of_tune(struct reader *reader, const char *name)
{
    if (reader->options.goal != GOAL_TUNE)
        OPTION_ERROR(reader, "%s is an option of 'mesicc tune'", name);
    return &reader->options.tune;
}

static void read_budget(struct reader *reader, const char *value)
{
    char *end;
    const double seconds = options_of_tune(reader, "--budget")->budget = strtod(value, &end);
    if (!MATCHES(value, "[0-9.]*") || !MATCHES(end, "", "s") || !(seconds > 0))
        OPTION_ERROR(reader, "--budget takes a number of seconds above 0, not '%s'", value);
}

static uint64_t seed_in(struct reader *reader, const char *name, const char *value)
{
    char *end;
    errno = 0;
    const uint64_t seed = strtoull(value, &end, 10);
    if (!MATCHES(value, "[0-9]*") || *end || errno)
        OPTION_ERROR(reader, "%s takes a whole number, not '%s'", name, value);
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
    if (!MATCHES(value, "guided", "random", "exhaustive"))
        OPTION_ERROR(reader, "--strategy takes guided, random or exhaustive, not '%s'", value);
    options_of_tune(reader, "--strategy")->strategy = MATCHES(value, "guided") ? STRATEGY_GUIDED
                                                      : MATCHES(value, "random")
                                                          ? STRATEGY_RANDOM
                                                          : STRATEGY_EXHAUSTIVE;
}

bool read_own_option(struct reader *reader, const char *word)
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
            OPTION_ERROR(reader, "'%s' takes no value", name);
        else if (known[at].flag)
            *known[at].flag = true;
        else if (!value || !value[1])
            OPTION_ERROR(reader, "'%s' needs a value, as in %s=VALUE", name, name);
        else
            known[at].read_value(reader, value + 1);
        return true;
    }
    const char *meant = nearest_spelling(name, names, COUNT_OF(names));
    if (meant)
        OPTION_ERROR(reader, "unknown option '%s'; did you mean '%s'?", name, meant);
    return meant != NULL;
}
