#include "rt/profile/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rt/profile/bandwidth.h"
#include "rt/profile/causes.h"
#include "rt/profile/output.h"
#include "rt/profile/report.h"
#include "rt/session/session.h"

struct mc_traffic mc_traffic;
mc_record_list mc_loop_records;

static bool is_profiling;
static const struct mc_report_file *json_path; /* Null for the table. */
static long copied_by_launch[MC_MAX_DEVICES][2];

static struct {
    struct mc_record *owners[MC_TIMERS];
    int next;
} timers[MC_MAX_DEVICES];

void mc_start_profile(void)
{
    const char *setting = getenv("MC_PROFILE");
    is_profiling = setting && *setting && strcmp(setting, "0") != 0;
    if (is_profiling && strcmp(setting, "1") != 0)
        json_path = mc_reserve_report(setting);
}

bool mc_is_profiling(void)
{
    return is_profiling;
}

/* The reason "if" never hides another, since that one may be news to the user. */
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
        MC_EACH_DEVICE (accelerator)
            if (strcmp(mc_name_of(accelerator), device) == 0)
                (*record)->accelerator = accelerator;
        MC_PUSH(mc_loop_records, *record);
    }
    if (replaces(reason, (*record)->reason)) {
        mc_free((*record)->reason);
        (*record)->reason = mc_format("%s", reason);
    }
    (*record)->launches++;
    (*record)->share = 1;
    (*record)->last_launch = mc_launch_number;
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
    for (long r = 0; r < mc_loop_records.count; r++)
        if (mc_loop_records.items[r]->loop == loop && mc_loop_records.items[r]->kernel)
            seconds += mc_loop_records.items[r]->seconds;
    return seconds;
}

void mc_read_timers(void)
{
    MC_EACH_DEVICE (device)
        for (int timer = 0; timer < MC_TIMERS; timer++)
            read_timer(device, timer);
}

/* ---- Bytes */

void mc_count_job(struct mc_record *record, const struct mc_job *job)
{
    if (!record)
        return;
    mc_count_touched_bytes(record, job);
    if (record->accelerator)
        mc_name_objects(job, record);
}

void mc_count_copy(const struct mc_device *device, enum mc_direction direction, long bytes)
{
    *(direction == MC_TO_HOST ? &mc_traffic.to_host_bytes : &mc_traffic.to_device_bytes) += bytes;
    if (is_profiling && mc_blamed && *mc_blamed == *MC_BY_LAUNCH)
        copied_by_launch[mc_device_number(device)][direction] += bytes;
}

/* A device that the launch did not run on may still have given up its data. */
static struct mc_record *record_of_launch(const struct mc_device *device)
{
    struct mc_record *found = NULL;
    for (long i = 0; i < mc_loop_records.count; i++) {
        struct mc_record *record = mc_loop_records.items[i];
        if (record->last_launch == mc_launch_number && (!found || record->accelerator == device))
            found = record;
    }
    return found;
}

void mc_charge_launch(void)
{
    for (int direction = 0; is_profiling && direction < 2; direction++) {
        long total = 0;
        MC_EACH_DEVICE (device) {
            long *bytes = &copied_by_launch[mc_device_number(device)][direction];
            struct mc_record *record = *bytes ? record_of_launch(device) : NULL;
            if (record)
                record->copied[direction] += *bytes;
            total += *bytes;
            *bytes = 0;
        }
        mc_blame_rest(direction, total);
    }
    mc_blamed = NULL;
}

/* ---- The end */

bool mc_has_run_on(const struct mc_device *device)
{
    for (long i = 0; i < mc_loop_records.count; i++)
        if (mc_loop_records.items[i]->accelerator == device)
            return true;
    return false;
}

void mc_end_timing(void)
{
    mc_read_timers();
    MC_EACH_DEVICE (device)
        if (is_profiling && !json_path && mc_has_run_on(device))
            mc_measure_peak(device);
}

void mc_write_profile(void)
{
    if (!is_profiling)
        return;
    mc_lock();
    mc_current_loop = NULL;
    if (json_path) {
        mc_write_report("MC_PROFILE", json_path, mc_print_profile_json);
    } else {
        if (mc_has_run_on(NULL))
            mc_measure_peak(NULL);
        fflush(stdout);
        mc_print_profile_table(stderr);
    }
    mc_unlock();
}

void mc_count_serial(struct mc_loop *loop)
{
    if (!is_profiling)
        return;
    mc_lock();
    struct mc_record *record = loop->state;
    loop->state = mc_count_launch(&record, loop, mc_cpu_ops.name, loop->host_reason);
    record->grid[0] = 1;
    mc_unlock();
}
