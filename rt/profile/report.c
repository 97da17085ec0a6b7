#include "rt/profile/report.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rt/process/saved_state.h"

/* Returns 0, or the number of the error. */
static int print_and_close(FILE *file, void (*print)(FILE *file))
{
    if (!file)
        return errno;
    print(file);
    bool failed = ferror(file);
    return fclose(file) == 0 && !failed ? 0 : errno;
}

/* By a draft that takes its place when whole. Returns false, having changed nothing, where that
 * cannot be done, or would cut a link or change the file's owner. */
static bool write_by_draft(const char *path, void (*print)(FILE *file), int *error)
{
    struct stat old;
    bool is_new = lstat(path, &old) != 0;
    if (!is_new && (!S_ISREG(old.st_mode) || old.st_nlink > 1 || access(path, W_OK) != 0))
        return false;
    char *draft = mc_format("%s.%d.draft", path, getpid());
    FILE *file = fopen(draft, "wxe");
    bool is_done = false;
    if (file && (is_new || (fchown(fileno(file), old.st_uid, old.st_gid) == 0 &&
                            fchmod(fileno(file), old.st_mode) == 0))) {
        *error = print_and_close(file, print);
        is_done = *error || rename(draft, path) == 0;
    } else if (file) {
        fclose(file);
    }
    if (file)
        unlink(draft);
    mc_free(draft);
    return is_done;
}

static int write_in_place(const char *path, void (*print)(FILE *file))
{
    int error = print_and_close(fopen(path, "we"), print);
    FILE *emptied = error ? fopen(path, "we") : NULL;
    if (emptied)
        fclose(emptied);
    return error;
}

/* No signal, not even that for the limit on a file's size, may stop it half way. After an error
 * they stay blocked, until the program has said what went wrong and ended. */
static int write_file(const char *path, void (*print)(FILE *file))
{
    int error = 0;
    sigset_t mask;
    mc_block_signals(&mask);
    if (!write_by_draft(path, print, &error))
        error = write_in_place(path, print);
    if (!error)
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return error;
}

void mc_write_report(const char *variable, const struct mc_report_file *report,
                     void (*print)(FILE *file))
{
    const char *path = mc_report_path(report);
    struct stat status;
    bool is_stream = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    int error = is_stream ? print_and_close(fopen(path, "we"), print) : write_file(path, print);
    if (error)
        mc_fail("%s: cannot write %s: %s", variable, path, strerror(error));
}

/* The length of the UTF-8 sequence of several bytes at `text`, or 0 if it is malformed. */
static int sequence_length(const unsigned char *text)
{
    static const unsigned smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (*text < 0xc0 || *text >= 0xf8)
        return 0;
    int length = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    unsigned code = *text & (0x7f >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code < smallest[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

void mc_print_member(FILE *file, const char *before, const char *key, const char *value)
{
    fprintf(file, "%s\"%s\": \"", before, key);
    for (const unsigned char *at = (const unsigned char *)value; *at;) {
        int length = sequence_length(at);
        if (length)
            fwrite(at, 1, length, file);
        else if (*at == '"' || *at == '\\')
            fprintf(file, "\\%c", *at);
        else if (*at < ' ' || *at > '~')
            fprintf(file, "\\u%04x", *at);
        else
            fputc(*at, file);
        at += length ? length : 1;
    }
    fputc('"', file);
}
