/* Times are kept and printed as integers, so that the program's locale cannot change them. */
#include "rt/profile/trace.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rt/profile/report.h"
#include "rt/session/session.h"

enum { MOST_UNREAD = 1024, CPU = -1 };

/* A bar of the timeline. */
struct bar {
    int device, row;  /* A device's number and a queue; or CPU and a thread. */
    long start, end;  /* In nanoseconds since the program started. */
    const char *kind; /* Its category. */
    const char *name; /* Of a kernel, or of a step on the host. */
    const struct mc_loop *loop;
    long bytes;
};

struct mc_interval {
    struct bar bar;
    void *start, *end;
    struct mc_interval *next;
};

struct timeline {
    void *origin;                     /* An event, */
    double origin_time;               /* and when it happened, by mc_clock. */
    struct mc_interval *first, *last; /* Those not yet read, oldest first. */
    int unread;
    struct mc_interval *spares;
};

static const struct mc_report_file *path;
static double start_time;
static MC_LIST(struct bar) bars;
static struct timeline timelines[MC_MAX_DEVICES];

void mc_start_trace(void)
{
    const char *setting = getenv("MC_TRACE");
    if (!setting || !*setting || strcmp(setting, "0") == 0)
        return;
    if (strcmp(setting, "1") == 0)
        mc_fail("MC_TRACE is '1'; it must be a path, as in trace.json");
    path = mc_reserve_report(setting);
    start_time = mc_clock();
}

bool mc_is_tracing(void)
{
    return path;
}

static void add_bar(struct bar bar, double start, double seconds)
{
    bar.start = mc_max((long)((start - start_time) * 1e9), 0);
    bar.end = bar.start + mc_max((long)(seconds * 1e9), 0);
    MC_PUSH(bars, bar);
}

/* ---- Devices */

static struct mc_interval *create(struct mc_device *device, struct bar bar)
{
    bar.device = mc_device_number(device);
    struct timeline *timeline = &timelines[bar.device];
    if (!timeline->origin) {
        MC_DEVICE_DO(device, wait);
        MC_DEVICE_DO(device, record, 0, &timeline->origin);
        MC_DEVICE_DO(device, await, timeline->origin);
        timeline->origin_time = mc_clock();
    }
    struct mc_interval *interval = timeline->spares;
    if (interval)
        timeline->spares = interval->next;
    else
        interval = mc_allocate(sizeof *interval);
    interval->bar = bar;
    interval->next = NULL;
    return interval;
}

struct mc_interval *mc_kernel_interval(struct mc_device *device, int queue,
                                       const struct mc_loop *loop, const struct mc_kernel *kernel)
{
    struct bar bar = {.row = queue, .kind = "kernel", .name = kernel->name, .loop = loop};
    return path ? create(device, bar) : NULL;
}

struct mc_interval *mc_copy_interval(struct mc_device *device, enum mc_direction direction,
                                     const struct mc_copy *copy)
{
    struct bar bar = {.row = copy->queue,
                      .kind = "copy",
                      .name = direction == MC_TO_DEVICE ? "upload" : "download",
                      .bytes = copy->bytes * copy->rows};
    return path ? create(device, bar) : NULL;
}

static enum mc_status record(const struct bar *bar, void **event)
{
    struct mc_device *device = &mc_devices[bar->device];
    return device->ops->record(device, bar->row, event);
}

enum mc_status mc_start_interval(struct mc_interval *interval)
{
    return interval ? record(&interval->bar, &interval->start) : MC_OK;
}

enum mc_status mc_stop_interval(struct mc_interval *interval)
{
    return interval ? record(&interval->bar, &interval->end) : MC_OK;
}

static void read_oldest(struct timeline *timeline)
{
    struct mc_interval *interval = timeline->first;
    struct mc_device *device = &mc_devices[interval->bar.device];
    double since_origin, seconds;
    MC_DEVICE_DO(device, await, interval->end);
    MC_DEVICE_DO(device, elapsed, timeline->origin, interval->start, &since_origin);
    MC_DEVICE_DO(device, elapsed, interval->start, interval->end, &seconds);
    add_bar(interval->bar, timeline->origin_time + since_origin, seconds);
    /* CUDA gives times as floats, which are fine enough only over a short distance. */
    if (since_origin > 1) {
        void *old = timeline->origin;
        timeline->origin = interval->start;
        timeline->origin_time += since_origin;
        interval->start = old;
    }
    timeline->first = interval->next;
    timeline->unread--;
    interval->next = timeline->spares;
    timeline->spares = interval;
}

void mc_keep_interval(struct mc_interval *interval)
{
    if (!interval)
        return;
    struct timeline *timeline = &timelines[interval->bar.device];
    *(timeline->first ? &timeline->last->next : &timeline->first) = interval;
    timeline->last = interval;
    if (++timeline->unread > MOST_UNREAD)
        read_oldest(timeline);
}

void mc_read_intervals(void)
{
    for (int number = 0; number < mc_device_count; number++)
        while (timelines[number].first)
            read_oldest(&timelines[number]);
}

/* ---- The host */

static void add_host_bar(struct bar bar, double start, double end)
{
    static int thread_count;
    static __thread int thread;
    if (!path)
        return;
    if (!thread && gettid() != getpid())
        thread = ++thread_count;
    bar.device = CPU;
    bar.row = thread;
    add_bar(bar, start, end - start);
}

void mc_trace_host_loop(const struct mc_loop *loop, double start, double end)
{
    add_host_bar((struct bar){.kind = "loop", .loop = loop}, start, end);
}

void mc_trace_host_step(const char *name, double start)
{
    add_host_bar((struct bar){.kind = "setup", .name = name}, start, mc_clock());
}

/* ---- The file. To a viewer a device is a process, and a row is a thread; neither may be 0. */

static int by_place(const void *left, const void *right)
{
    const struct bar *a = left, *b = right;
    if (a->device != b->device || a->row != b->row)
        return a->device != b->device ? a->device - b->device : a->row - b->row;
    return mc_compare(a->start, b->start);
}

static bool share_row(const struct bar *a, const struct bar *b)
{
    return a->device == b->device && a->row == b->row;
}

static int process_of(const struct bar *bar)
{
    return bar->device - CPU + 1;
}

/* Viewers want threads to have numbers of their own across processes. */
static void begin_event(FILE *file, const struct bar *bar, char phase)
{
    fprintf(file, ",\n{\"ph\": \"%c\", \"pid\": %d, \"tid\": %d", phase, process_of(bar),
            (bar->row + 1) * 100 + process_of(bar));
}

static void print_name(FILE *file, const struct bar *bar, const char *of, const char *name)
{
    begin_event(file, bar, 'M');
    mc_print_member(file, ", ", "name", of);
    mc_print_member(file, ", \"args\": {", "name", name);
    fputs("}}", file);
}

static void print_row_name(FILE *file, const struct bar *bar)
{
    char name[32];
    if (bar->device == CPU)
        snprintf(name, sizeof name, bar->row ? "thread %d" : "main thread", bar->row);
    else if (bar->row < MC_KERNEL_QUEUES)
        snprintf(name, sizeof name, "stream %d", bar->row);
    else
        strcpy(name, bar->row == MC_UPLOAD_QUEUE ? "upload stream" : "download stream");
    print_name(file, bar, "thread_name", name);
}

static void print_bar(FILE *file, const struct bar *bar)
{
    char place[PATH_MAX + 16];
    if (bar->loop)
        snprintf(place, sizeof place, "%s:%d", bar->loop->file, bar->loop->line);
    long length = bar->end - bar->start;
    begin_event(file, bar, 'X');
    fprintf(file, ", \"ts\": %ld.%03ld, \"dur\": %ld.%03ld", bar->start / 1000, bar->start % 1000,
            length / 1000, length % 1000);
    mc_print_member(file, ", ", "cat", bar->kind);
    mc_print_member(file, ", ", "name", bar->loop ? place : bar->name);
    fputs(", \"args\": {", file);
    if (bar->loop && bar->name)
        mc_print_member(file, "", "kernel", bar->name);
    if (bar->bytes)
        fprintf(file, "\"bytes\": %ld", bar->bytes);
    fputs("}}", file);
}

static void print_trace(FILE *file)
{
    if (bars.count > 1)
        qsort(bars.items, bars.count, sizeof *bars.items, by_place);
    fputs("{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n{\"ph\": \"M\", \"pid\": 1, "
          "\"tid\": 101, "
          "\"name\": \"process_name\", \"args\": {\"name\": \"cpu\"}}",
          file);
    for (long i = 0; i < bars.count; i++) {
        struct bar *bar = &bars.items[i];
        if (bar->device != CPU && (i == 0 || bar[-1].device != bar->device))
            print_name(file, bar, "process_name", mc_name_of(&mc_devices[bar->device]));
        if (i == 0 || !share_row(bar - 1, bar))
            print_row_name(file, bar);
        /* The chunks of two downloads may mingle, but the bars of a row must not. */
        if (bar->device != CPU && i + 1 < bars.count && share_row(bar, bar + 1))
            bar->end = mc_min(bar->end, bar[1].start);
        print_bar(file, bar);
    }
    fputs("\n]}\n", file);
}

void mc_write_trace(void)
{
    if (!path)
        return;
    mc_lock();
    mc_current_loop = NULL;
    mc_write_report("MC_TRACE", path, print_trace);
    mc_unlock();
}
