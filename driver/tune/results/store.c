#include "driver/tune/results/store.h"

#include "driver/files.h"
#include "driver/words.h"

#include <string.h>
#include <unistd.h>

static bool read_if_there(const struct store *store, struct arena *arena, entry_list *entries)
{
    return access(store->json, F_OK) != 0 ||
           read_entries(arena, store->job->diag, store->json, entries);
}

static const char *first_source(const struct options *options)
{
    VEC_EACH (input, options->inputs)
        if (is_source(input))
            return input->path;
    return options->inputs.items[0].path;
}

bool open_store(struct store *store, struct job *job, entry_list *earlier)
{
    struct arena *arena = job->arena;
    const struct options *options = job->options;
    const char *named = options->tuned_path ? options->tuned_path : options->output;
    const char *stem = named ? named : path_stem(arena, first_source(options));
    const bool is_whole = options->tuned_path || (named && MATCHES(named, "*.json"));
    const char *json = is_whole ? named : arena_format(arena, "%s.tune.json", stem);
    const char *base = path_without_suffix(arena, json), *folder = path_folder(arena, json);
    *store = (struct store){job, json, arena_format(arena, "%s.csv", base),
                            arena_format(arena, "%s.svg", base)};
    if (access(folder, W_OK) != 0)
        return report_errno(job->diag, "write", json);
    return read_if_there(store, arena, earlier);
}

static bool write_draft(struct job *job, const char *path, const char *text)
{
    return job_write(job, path, text, strlen(text));
}

/* The file is read again, since another run may have added to it meanwhile. */
bool store_entry(const struct store *store, struct entry *entry)
{
    struct job *job = store->job;
    struct arena *arena = arena_new();
    entry_list entries = {0};
    bool is_stored = read_if_there(store, arena, &entries);
    struct entry **place = find_entry(&entries, &entry->choice);
    if (place)
        *place = entry;
    else
        VEC_PUSH(arena, entries, entry);
    is_stored = is_stored && write_draft(job, store->json, entries_as_json(arena, &entries)) &&
                write_draft(job, store->csv, entries_as_csv(arena, &entries)) &&
                write_draft(job, store->svg, entries_as_svg(arena, &entries)) &&
                job_keep_outputs(job);
    arena_free(arena);
    return is_stored;
}
