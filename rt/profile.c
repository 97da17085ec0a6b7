/* Numbers are printed as integers, so that the program's locale cannot change them. */
#include "rt/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rt/report.h"
#include "rt/session.h"

struct mc_traffic mc_traffic;

static bool is_profiling;
static char *json_path; /* Null for the table. */
static MC_LIST(struct mc_record *) records;

static struct {
    struct mc_record *owners[MC_TIMERS];
    int next;
} timers[MC_MAX_DEVICES];

void mc_start_profile(void)
{
    const char *setting = getenv("MC_PROFILE");
    is_profiling = setting && *setting && strcmp(setting, "0") != 0;
    if (is_profiling && strcmp(setting, "1") != 0)
        json_path = mc_fixed_path(setting);
}

bool mc_is_profiling(void)
{
    return is_profiling;
}

/* A loop that the user sent to the host at some launches must not hide why it ran there at others.
 */
static bool replaces(const char *reason, const char *old)
{
    return reason && (!old || (strcmp(reason, old) != 0 && strcmp(reason, "if") != 0));
}

struct mc_record *mc_count_launch(struct mc_record **record, const struct mc_loop *loop,
                                  const char *device, const char *reason)
{
    if (!is_profiling)
        return NULL;
    if (!*record) {
        *record = mc_allocate(sizeof **record);
        **record = (struct mc_record){loop, device, .grid = {0, 1, 1}, .block = {1, 1, 1}};
        MC_PUSH(records, *record);
    }
    if (replaces(reason, (*record)->reason)) {
        mc_free((*record)->reason);
        (*record)->reason = mc_format("%s", reason);
    }
    (*record)->launches++;
    return *record;
}

static void read_timer(struct mc_device *device, int timer)
{
    struct mc_record **owner = &timers[mc_device_number(device)].owners[timer];
    double seconds;
    if (!*owner)
        return;
    MC_DEVICE_DO(device, read_timer, timer, &seconds);
    (*owner)->seconds += seconds;
    *owner = NULL;
}

int mc_timer_for(struct mc_device *device, struct mc_record *record)
{
    if (!record)
        return MC_UNTIMED;
    int number = mc_device_number(device), timer = timers[number].next;
    timers[number].next = (timer + 1) % MC_TIMERS;
    read_timer(device, timer);
    timers[number].owners[timer] = record;
    return timer;
}

double mc_device_seconds(const struct mc_loop *loop)
{
    double seconds = 0;
    for (long r = 0; r < records.count; r++)
        if (records.items[r]->loop == loop && records.items[r]->kernel)
            seconds += records.items[r]->seconds;
    return seconds;
}

void mc_read_timers(void)
{
    MC_EACH_DEVICE (device)
        for (int timer = 0; timer < MC_TIMERS; timer++)
            read_timer(device, timer);
}

/* ---- JSON */

static unsigned shared_bytes(const struct mc_record *record)
{
    return record->kernel ? record->kernel->shared_bytes : 0;
}

static void print_json_record(FILE *file, const struct mc_record *record)
{
    const long *grid = record->grid, *block = record->block;
    long nanoseconds = (long)(record->seconds * 1e9 + 0.5);
    mc_print_member(file, "\n  {", "file", record->loop->file);
    fprintf(file, ", \"line\": %d", record->loop->line);
    mc_print_member(file, ", ", "device", record->device);
    fprintf(file,
            ", \"launches\": %ld,\n   \"grid\": [%ld, %ld, %ld], \"block\": [%ld, %ld, %ld], ",
            record->launches, grid[0], grid[1], grid[2], block[0], block[1], block[2]);
    fprintf(file, "\"shared_bytes\": %u, \"kernel_seconds\": %ld.%09ld", shared_bytes(record),
            nanoseconds / 1000000000, nanoseconds % 1000000000);
    if (record->kernel)
        mc_print_member(file, ",\n   ", "kernel", record->kernel->name);
    if (record->reason)
        mc_print_member(file, ",\n   ", "reason", record->reason);
    fputc('}', file);
}

static void print_json(FILE *file)
{
    mc_print_member(file, "{", "device", mc_device_name());
    fprintf(file,
            ", \"to_device_bytes\": %ld, \"to_host_bytes\": %ld, \"peak_device_bytes\": %ld,\n",
            mc_traffic.to_device_bytes, mc_traffic.to_host_bytes, mc_traffic.peak_bytes);
    fputs(" \"loops\": [", file);
    for (long i = 0; i < records.count; i++) {
        fputs(i ? "," : "", file);
        print_json_record(file, records.items[i]);
    }
    fputs("]}\n", file);
}

/* ---- The table */

static int place_width(const struct mc_record *record)
{
    return snprintf(NULL, 0, "%s:%d", record->loop->file, record->loop->line);
}

static void print_row(const struct mc_record *record, int width)
{
    const long *grid = record->grid, *block = record->block;
    long microseconds = (long)(record->seconds * 1e6 + 0.5);
    char grid_text[64], block_text[64];
    snprintf(grid_text, sizeof grid_text, "%ldx%ldx%ld", grid[0], grid[1], grid[2]);
    snprintf(block_text, sizeof block_text, "%ldx%ldx%ld", block[0], block[1], block[2]);
    fprintf(stderr, "%s:%d%*s  %-6s %9ld %16s %11s %7u %7ld.%03ld", record->loop->file,
            record->loop->line, width - place_width(record), "", record->device, record->launches,
            grid_text, block_text, shared_bytes(record), microseconds / 1000, microseconds % 1000);
    if (record->reason)
        fprintf(stderr, "  (%s)", record->reason);
    fputc('\n', stderr);
}

static void print_table(void)
{
    int width = sizeof "loop" - 1;
    for (long i = 0; i < records.count; i++)
        width = mc_max(width, place_width(records.items[i]));
    fflush(stdout);
    fprintf(stderr, "%-*s  %-6s %9s %16s %11s %7s %11s\n", width, "loop", "device", "launches",
            "grid", "block", "shared", "kernel ms");
    for (long i = 0; i < records.count; i++)
        print_row(records.items[i], width);
    fprintf(stderr, "%s: %ld bytes to the device, %ld to the host, %ld on the device at most\n",
            mc_device_name(), mc_traffic.to_device_bytes, mc_traffic.to_host_bytes,
            mc_traffic.peak_bytes);
}

void mc_write_profile(void)
{
    if (!is_profiling)
        return;
    mc_lock();
    mc_current_loop = NULL;
    if (!json_path)
        print_table();
    else
        mc_write_report("MC_PROFILE", json_path, print_json);
    mc_unlock();
}
