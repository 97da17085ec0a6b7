/* A tuning file as JSON. Members that are not known here are passed over, so a later release may
 * add some without raising the version. */
#include "driver/files.h"
#include "driver/tune/results/records.h"
#include "support/text.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION = 1 };

/* ---- Reading */

struct reader {
    struct arena *arena;
    json_error_t error;
};

#define UNPACK(reader, value, ...) (json_unpack_ex((value), &(reader)->error, 0, __VA_ARGS__) == 0)

static bool reject(struct reader *reader, const char *what)
{
    snprintf(reader->error.text, sizeof reader->error.text, "%s", what);
    return false;
}

static bool read_name(struct reader *reader, const char *name, const char *const *names, int count,
                      int *index)
{
    for (*index = 0; *index < count; ++*index)
        if (!strcmp(name, names[*index]))
            return true;
    return reject(
        reader, arena_format(reader->arena, "unknown word \"%s\"", printable(reader->arena, name)));
}

/* The library would cut a large number down to an int, and say nothing. */
static bool has_small_numbers(json_t *value)
{
    const char *name;
    size_t at;
    json_t *part;
    json_object_foreach(value, name, part) if (!has_small_numbers(part)) return false;
    json_array_foreach(value, at, part) if (!has_small_numbers(part)) return false;
    return json_integer_value(value) >= 0 && json_integer_value(value) <= UINT16_MAX;
}

static bool read_setting(struct reader *reader, json_t *value, struct setting *setting)
{
    const char *name;
    int method, wide = 0, restructured = 0, *block = setting->block, *copies = setting->copies;
    if (!UNPACK(reader, value, "{s:s, s:[iii!], s:[iii!], s?i, s?i, s?i, s?i, s?b, s?b}", "method",
                &name, "block", &block[X], &block[Y], &block[Z], "per_thread", &copies[X],
                &copies[Y], &copies[Z], "chunk", &setting->chunk, "buffers", &setting->buffers,
                "lanes", &setting->lanes, "blocks_per_unit", &setting->blocks_per_unit, "wide",
                &wide, "restructured", &restructured) ||
        !read_name(reader, name, method_names, METHODS, &method))
        return false;
    setting->method = (enum method)method;
    setting->wide = wide;
    setting->restructured = restructured;
    bool is_sound = has_small_numbers(value);
    for (int axis = 0; axis < AXES; axis++)
        is_sound &= block[axis] >= 1 && block[axis] <= MAX_BLOCK_THREADS && copies[axis] >= 1 &&
                    copies[axis] <= MAX_BLOCK_THREADS;
    return is_sound || reject(reader, "a plan has a number that is out of range");
}

static bool read_trial(struct reader *reader, json_t *value, struct trial *trial)
{
    json_t *plan;
    const char *name;
    int outcome;
    if (!UNPACK(reader, value, "{s:o, s:F, s:s, s?F}", "plan", &plan, "estimate", &trial->estimate,
                "outcome", &name, "seconds", &trial->seconds) ||
        !read_setting(reader, plan, &trial->setting) ||
        !read_name(reader, name, outcome_names, OUTCOMES, &outcome))
        return false;
    trial->outcome = (enum outcome)outcome;
    return outcome != OUTCOME_OK || trial->seconds > 0 || reject(reader, "a trial has no time");
}

static bool read_choice(struct reader *reader, json_t *value, struct tuned_choice *choice)
{
    struct loop_identity *loop = &choice->loop;
    struct occasion *occasion = &choice->occasion;
    json_int_t fewest, most;
    json_t *plan;
    if (!UNPACK(reader, value, "{s:{s:s, s:s, s:s, s:i, s:i}, s:{s:s, s:s}, s:{s:I, s:I}, s:o}",
                "loop", "key", &loop->key, "file", &loop->file, "function", &loop->function, "line",
                &loop->line, "ordinal", &loop->ordinal, "device", "backend", &occasion->backend,
                "model", &occasion->model, "size_class", "from", &fewest, "to", &most, "plan",
                &plan))
        return false;
    const char **texts[] = {&loop->key, &loop->file, &loop->function, &occasion->backend,
                            &occasion->model};
    for (int at = 0; at < COUNT_OF(texts); at++)
        *texts[at] = printable(reader->arena, *texts[at]);
    occasion->fewest = fewest;
    occasion->most = most;
    if (fewest < 0 || most < fewest)
        return reject(reader, "its size class is empty");
    struct setting *setting = json_is_null(plan) ? NULL : NEW(reader->arena, struct setting);
    choice->setting = setting;
    return !setting || read_setting(reader, plan, setting);
}

static bool read_entry(struct reader *reader, json_t *value, struct entry *entry)
{
    json_int_t iterations;
    json_t *trials, *each;
    size_t at;
    if (!read_choice(reader, value, &entry->choice) ||
        !UNPACK(reader, value, "{s:{s:I, s:i, s:F, s:F, s:F}, s:o}", "measured", "iterations",
                &iterations, "settings", &entry->setting_count, "default_seconds",
                &entry->default_seconds, "plan_seconds", &entry->chosen_seconds, "rule_seconds",
                &entry->rule_seconds, "trials", &trials))
        return false;
    entry->iterations = iterations;
    if (!(entry->default_seconds > 0 && entry->chosen_seconds > 0 && entry->rule_seconds >= 0))
        return reject(reader, "a time is not above 0");
    json_array_foreach(trials, at, each)
    {
        struct trial trial = {0};
        if (!read_trial(reader, each, &trial))
            return false;
        VEC_PUSH(reader->arena, entry->trials, trial);
    }
    return json_is_array(trials) || reject(reader, "\"trials\" is not an array");
}

/* Null if all is well. */
static const char *read_root(struct arena *arena, json_t *root, entry_list *entries)
{
    struct reader reader = {.arena = arena};
    const json_int_t version = json_integer_value(json_object_get(root, "version"));
    json_t *list = json_object_get(root, "entries"), *each;
    size_t at;
    if (version > VERSION)
        return arena_format(arena, "has version %lld, from a later mesicc; this one reads up to %d",
                            version, VERSION);
    if (version < 1 || !json_is_array(list))
        return "is damaged, or is not a tuning file: it needs a \"version\" and \"entries\"";
    json_array_foreach(list, at, each)
    {
        struct entry *entry = NEW(arena, struct entry);
        if (!read_entry(&reader, each, entry))
            return arena_format(arena, "is damaged: in entry %zu: %s", at + 1, reader.error.text);
        VEC_PUSH(arena, *entries, entry);
    }
    return NULL;
}

bool read_entries(struct arena *arena, struct diag *diag, const char *path, entry_list *entries)
{
    const char *obstacle = why_unreadable(path);
    if (obstacle)
        diag_error(diag, (struct loc){0}, "cannot read the tuning file '%s': %s", path, obstacle);
    const struct source *file = obstacle ? NULL : read_file(arena, diag, path);
    if (!file)
        return false;
    const int start = source_start(file);
    json_error_t error;
    json_t *root = json_loadb(file->text + start, file->length - start, 0, &error);
    const char *fault = root ? read_root(arena, root, entries)
                             : arena_format(arena, "is damaged: at line %d: %s", error.line,
                                            printable(arena, error.text));
    json_decref(root);
    if (fault) {
        diag_error(diag, (struct loc){0}, "the tuning file '%s' %s", path, fault);
        diag_note(diag, (struct loc){0}, "move it away, and 'mesicc tune' makes a new one");
    }
    return !fault;
}

/* ---- Writing, with one line for each part of an entry and for each trial */

/* Takes over the value. */
static const char *on_one_line(struct arena *arena, json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    const char *copy = arena_strndup(arena, text, strlen(text));
    free(text);
    json_decref(value);
    return copy;
}

static json_t *unless_zero(int number)
{
    return number ? json_integer(number) : NULL;
}

static json_t *pack_setting(const struct setting *setting)
{
    const int *block = setting->block, *copies = setting->copies;
    return json_pack(
        "{s:s, s:[iii], s:[iii], s:o*, s:o*, s:o*, s:o*, s:o*, s:o*}", "method",
        method_names[setting->method], "block", block[X], block[Y], block[Z], "per_thread",
        copies[X], copies[Y], copies[Z], "chunk", unless_zero(setting->chunk), "buffers",
        unless_zero(setting->buffers), "lanes", unless_zero(setting->lanes), "blocks_per_unit",
        unless_zero(setting->blocks_per_unit), "wide", setting->wide ? json_true() : NULL,
        "restructured", setting->restructured ? json_true() : NULL);
}

static json_t *pack_trial(const struct trial *trial)
{
    return json_pack("{s:o, s:f, s:s, s:o*}", "plan", pack_setting(&trial->setting), "estimate",
                     trial->estimate, "outcome", outcome_names[trial->outcome], "seconds",
                     trial->outcome == OUTCOME_OK ? json_real(trial->seconds) : NULL);
}

static void print_member(struct text *out, const char *name, json_t *value)
{
    text_line(out, "\"%s\": %s,", name, on_one_line(out->arena, value));
}

static void print_entry(struct text *out, const struct entry *entry)
{
    const struct loop_identity *loop = &entry->choice.loop;
    const struct occasion *occasion = &entry->choice.occasion;
    print_member(out, "loop",
                 json_pack("{s:s, s:s, s:s, s:i, s:i}", "key", loop->key, "file", loop->file,
                           "function", loop->function, "line", loop->line, "ordinal",
                           loop->ordinal));
    print_member(out, "device",
                 json_pack("{s:s, s:s}", "backend", occasion->backend, "model", occasion->model));
    print_member(out, "size_class",
                 json_pack("{s:I, s:I}", "from", (json_int_t)occasion->fewest, "to",
                           (json_int_t)occasion->most));
    print_member(out, "plan",
                 entry->choice.setting ? pack_setting(entry->choice.setting) : json_null());
    print_member(out, "measured",
                 json_pack("{s:I, s:i, s:f, s:f, s:f}", "iterations", (json_int_t)entry->iterations,
                           "settings", entry->setting_count, "default_seconds",
                           entry->default_seconds, "plan_seconds", entry->chosen_seconds,
                           "rule_seconds", entry->rule_seconds));
    text_line(out, "\"trials\": [");
    VEC_EACH (trial, entry->trials)
        text_line(out, "    %s%s", on_one_line(out->arena, pack_trial(trial)),
                  trial == &VEC_LAST(entry->trials) ? "" : ",");
    text_line(out, "]");
}

const char *entries_as_json(struct arena *arena, const entry_list *entries)
{
    struct text out = {.arena = arena};
    text_print(&out, "{\"version\": %d, \"entries\": [", VERSION);
    VEC_EACH (entry, *entries) {
        text_line(&out, "%s{", entry == entries->items ? "" : ", ");
        out.indent++;
        print_entry(&out, *entry);
        out.indent--;
        text_print(&out, "}");
    }
    text_line(&out, "]}");
    return text_string(&out);
}
