/* The profile as a table for people, for MC_PROFILE=1. */
#include <math.h>
#include <string.h>

#include "rt/profile/bandwidth.h"
#include "rt/profile/causes.h"
#include "rt/profile/output.h"
#include "rt/share/members.h"

/* ---- Sheets: cells of text, printed in columns as wide as their widest. */

struct sheet {
    const char *sides; /* For each column: '<' or '>'. */
    MC_LIST(char *) cells;
};

#define ADD_CELL(sheet, ...) MC_PUSH((sheet)->cells, mc_format(__VA_ARGS__))

static void add_headings(struct sheet *sheet, const char *const *headings)
{
    for (size_t column = 0; column < strlen(sheet->sides); column++)
        ADD_CELL(sheet, "%s", headings[column]);
}

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static void print_and_free(FILE *file, struct sheet *sheet)
{
    const int columns = (int)strlen(sheet->sides);
    int widths[columns];
    memset(widths, 0, sizeof widths);
    for (long i = 0; i < sheet->cells.count; i++)
        widths[i % columns] = (int)mc_max(widths[i % columns], width_of(sheet->cells.items[i]));
    for (long i = 0, owed = 0; i < sheet->cells.count; i++) {
        char *cell = sheet->cells.items[i];
        const int column = (int)(i % columns), padding = widths[column] - width_of(cell);
        const bool is_left = sheet->sides[column] == '<';
        if (*cell)
            fprintf(file, "%*s%s", (int)owed + (is_left ? 0 : padding), "", cell);
        owed = column == columns - 1 ? 0 : 2 + (is_left ? padding : 0);
        if (column == columns - 1)
            fputc('\n', file);
        mc_free(cell);
    }
    mc_free((void *)sheet->cells.items);
}

/* ---- Numbers */

static void add_tenths(struct sheet *sheet, const char *before, double number, const char *after)
{
    const long tenths = (long)(number * 10 + 0.5);
    ADD_CELL(sheet, "%s%ld.%ld%s", before, tenths / 10, tenths % 10, after);
}

static void add_bytes(struct sheet *sheet, const char *before, long bytes)
{
    static const char *const units[] = {" kB", " MB", " GB", " TB"};
    int unit = 0;
    double number = (double)bytes / 1000;
    for (; number >= 1000 && unit + 1 < MC_COUNT(units); unit++)
        number /= 1000;
    if (bytes < 1000)
        ADD_CELL(sheet, "%s%ld B", before, bytes);
    else
        add_tenths(sheet, before, number, units[unit]);
}

static void add_shape(struct sheet *sheet, const long *sizes)
{
    ADD_CELL(sheet, "%ldx%ldx%ld", sizes[0], sizes[1], sizes[2]);
}

/* ---- Loops */

static void add_bandwidth(struct sheet *sheet, const struct mc_record *record)
{
    const char *bound = record->may_touch_less ? "<" : "";
    const double bandwidth = mc_bandwidth_of(record);
    const double least = record->may_touch_less ? 1 : 0; /* A bound never rounds to nothing. */
    const double peak = mc_peak_of(record->accelerator).bytes_per_second;
    if (record->touches_unknown)
        ADD_CELL(sheet, "?");
    else
        add_bytes(sheet, bound, record->touched_bytes);
    if (bandwidth > 0)
        add_tenths(sheet, bound, fmax(bandwidth / 1e9, least / 10), "");
    else
        ADD_CELL(sheet, "?");
    if (bandwidth > 0 && peak > 0)
        ADD_CELL(sheet, "%s%.0f%% of %.0f", bound, fmax(100 * bandwidth / peak, least), peak / 1e9);
    else
        ADD_CELL(sheet, "?");
}

static void print_loops(FILE *file)
{
    struct sheet sheet = {.sides = "<<>>>>>>>>>><"};
    add_headings(&sheet,
                 (const char *[]){"loop", "device", "launches", "kernel ms", "to device", "to host",
                                  "touched", "GB/s", "peak GB/s", "grid", "block", "shared", ""});
    for (long i = 0; i < mc_loop_records.count; i++) {
        const struct mc_record *record = mc_loop_records.items[i];
        const long microseconds = (long)(record->seconds * 1e6 + 0.5);
        ADD_CELL(&sheet, "%s:%d", record->loop->file, record->loop->line);
        ADD_CELL(&sheet, "%s", record->device);
        ADD_CELL(&sheet, "%ld", record->launches);
        ADD_CELL(&sheet, "%ld.%03ld", microseconds / 1000, microseconds % 1000);
        add_bytes(&sheet, "", record->copied[MC_TO_DEVICE]);
        add_bytes(&sheet, "", record->copied[MC_TO_HOST]);
        add_bandwidth(&sheet, record);
        add_shape(&sheet, record->grid);
        add_shape(&sheet, record->block);
        ADD_CELL(&sheet, "%u", mc_shared_bytes_of(record));
        if (record->reason)
            ADD_CELL(&sheet, "(%s)", record->reason);
        else if (record->unshared && record->share == 1)
            ADD_CELL(&sheet, "(not shared: %s)", record->unshared);
        else if (mc_member_count() > 1)
            ADD_CELL(&sheet, "(%ld%% at the end)", (long)(record->share * 100 + 0.5));
        else if (record->pieces > record->launches)
            ADD_CELL(&sheet, "(streamed in %ld pieces)", record->pieces);
        else
            ADD_CELL(&sheet, "%s", "");
    }
    print_and_free(file, &sheet);
}

static void print_peak(FILE *file, const char *name, const struct mc_device *device)
{
    const struct mc_peak peak = mc_peak_of(device);
    if (!mc_has_run_on(device))
        return;
    if (peak.bytes_per_second == 0)
        fprintf(file, "%s: its peak bandwidth is not known\n", name);
    else if (peak.measured_bytes)
        fprintf(file, "%s: the peak is measured, by a copy of %ld MiB\n", name,
                peak.measured_bytes >> 20);
    else
        fprintf(file, "%s: the peak is that of the memory bus of the %s\n", name,
                device->model.name);
}

static bool has_passed_peak(void)
{
    for (long i = 0; i < mc_loop_records.count; i++) {
        const struct mc_record *record = mc_loop_records.items[i];
        const double peak = mc_peak_of(record->accelerator).bytes_per_second;
        if (peak > 0 && !record->may_touch_less && mc_bandwidth_of(record) > peak)
            return true;
    }
    return false;
}

/* ---- Copies */

static void print_copies(FILE *file)
{
    enum { MOST_LINES = 12 };
    const mc_cause_list causes = mc_repeated_copies();
    if (causes.count == 0)
        return;
    struct sheet sheet = {.sides = "<<<>><"};
    add_headings(&sheet, (const char *[]){"caused by", "array", "to", "times", "bytes", "why"});
    for (long i = 0; i < mc_min(causes.count, MOST_LINES); i++) {
        const struct mc_cause *cause = &causes.items[i];
        ADD_CELL(&sheet, "%s:%d", cause->file, cause->line);
        ADD_CELL(&sheet, "%s", cause->array ? cause->array : "-");
        ADD_CELL(&sheet, cause->direction == MC_TO_HOST ? "host" : "device");
        ADD_CELL(&sheet, "%ld", cause->times);
        add_bytes(&sheet, "", cause->bytes);
        ADD_CELL(&sheet, "%s", cause->why);
    }
    fputs("\nrepeated copies\n", file);
    print_and_free(file, &sheet);
    if (causes.count > MOST_LINES)
        fprintf(file, "and %ld smaller ones, which MC_PROFILE=PATH lists\n",
                causes.count - MOST_LINES);
}

void mc_print_profile_table(FILE *file)
{
    print_loops(file);
    fprintf(file, "%s: %ld bytes to the device, %ld to the host, %ld on the device at most\n",
            mc_device_name(), mc_traffic.to_device_bytes, mc_traffic.to_host_bytes,
            mc_traffic.peak_bytes);
    MC_EACH_DEVICE (device)
        print_peak(file, mc_name_of(device), device);
    print_peak(file, mc_cpu_ops.name, NULL);
    if (has_passed_peak())
        fputs("a loop can pass a measured peak, and any peak if its data stays in a cache\n", file);
    print_copies(file);
}
