#include "rt/report.h"

#include <errno.h>
#include <string.h>

void mc_write_report(const char *variable, const struct mc_report_file *report,
                     void (*print)(FILE *file))
{
    const char *path = mc_report_path(report);
    FILE *file = fopen(path, "we");
    if (file) {
        print(file);
        bool failed = ferror(file);
        if (fclose(file) == 0 && !failed)
            return;
    }
    mc_fail("%s: cannot write %s: %s", variable, path, strerror(errno));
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
