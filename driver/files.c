#include "driver/files.h"

#include "support/text.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_folder(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : arena_strndup(arena, path, slash - path);
}

const char *path_stem(struct arena *arena, const char *path)
{
    return path_without_suffix(arena, path_name(path));
}

const char *path_without_suffix(struct arena *arena, const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? arena_strndup(arena, path, dot - path) : path;
}

const char *path_absolute(struct arena *arena, const char *path)
{
    char buffer[PATH_MAX];
    const char *start = path[0] != '/' && getcwd(buffer, sizeof buffer) ? buffer : "";
    const char *result = "";
    for (char *rest = arena_format(arena, "%s/%s", start, path); rest;) {
        const char *part = strsep(&rest, "/"), *slash = strrchr(result, '/');
        if (strcmp(part, "..") == 0)
            result = slash ? arena_strndup(arena, result, slash - result) : result;
        else if (*part && strcmp(part, ".") != 0)
            result = arena_format(arena, "%s/%s", result, part);
    }
    return result;
}

const char *why_unreadable(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return strerror(errno);
    if (S_ISFIFO(status.st_mode))
        return "it is a pipe; -x c says that it holds a source";
    return S_ISDIR(status.st_mode) ? strerror(EISDIR) : NULL;
}

bool is_stream(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
           (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

bool is_same_file(const char *path, const char *other)
{
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool report_errno(struct diag *diag, const char *verb, const char *path)
{
    diag_error(diag, (struct loc){0}, "cannot %s '%s': %s", verb, path, strerror(errno));
    return false;
}

const struct source *read_file(struct arena *arena, struct diag *diag, const char *path)
{
    const struct source *file = source_read(arena, path);
    return file->text || report_errno(diag, "read", path) ? file : NULL;
}

bool put_bytes(const char *path, const char *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = fwrite(bytes, 1, length, file) == length;
    return fclose(file) == 0 && written;
}

static bool write_file(struct diag *diag, const char *path, const char *bytes, size_t length)
{
    return put_bytes(path, bytes, length) || report_errno(diag, "write", path);
}

bool write_text(struct diag *diag, const char *path, const char *text)
{
    return write_file(diag, path, text, strlen(text));
}

bool save_stream(struct arena *arena, struct diag *diag, const char *stream, const char *path)
{
    FILE *file = strcmp(stream, "-") == 0 ? stdin : fopen(stream, "rb");
    if (!file)
        return report_errno(diag, "read", stream);
    struct text text = {.arena = arena};
    char bytes[BUFSIZ];
    while (!feof(file) && !ferror(file))
        text_append(&text, bytes, fread(bytes, 1, sizeof bytes, file));
    bool is_whole = !ferror(file) || report_errno(diag, "read", stream);
    if (file != stdin)
        fclose(file);
    return is_whole && write_file(diag, path, text_string(&text), text.length);
}

bool print_text(struct diag *diag, const char *text)
{
    return (fputs(text, stdout) >= 0 && fflush(stdout) == 0) ||
           report_errno(diag, "write", "standard output");
}
