/* The profile as JSON, for MC_PROFILE=PATH. */
#include "rt/profile/bandwidth.h"
#include "rt/profile/causes.h"
#include "rt/profile/output.h"
#include "rt/profile/report.h"
#include "rt/share/members.h"

static void print_bandwidth(FILE *file, const struct mc_record *record)
{
    const double peak = mc_peak_of(record->accelerator).bytes_per_second;
    if (!record->touches_unknown)
        fprintf(
            file,
            ",\n   \"touched_bytes\": %ld, \"touched_is_exact\": %s, \"bytes_per_second\": %.0f",
            record->touched_bytes, record->may_touch_less ? "false" : "true",
            mc_bandwidth_of(record));
    if (peak > 0)
        fprintf(file, ", \"peak_bytes_per_second\": %.0f", peak);
}

static void print_record(FILE *file, const struct mc_record *record)
{
    const long *grid = record->grid, *block = record->block;
    long nanoseconds = (long)(record->seconds * 1e9 + 0.5);
    mc_print_member(file, "\n  {", "file", record->loop->file);
    fprintf(file, ", \"line\": %d", record->loop->line);
    mc_print_member(file, ", ", "device", record->device);
    fprintf(file,
            ", \"launches\": %ld,\n   \"grid\": [%ld, %ld, %ld], \"block\": [%ld, %ld, %ld], ",
            record->launches, grid[0], grid[1], grid[2], block[0], block[1], block[2]);
    fprintf(file, "\"shared_bytes\": %u, \"kernel_seconds\": %ld.%09ld", mc_shared_bytes_of(record),
            nanoseconds / 1000000000, nanoseconds % 1000000000);
    fprintf(file, ",\n   \"to_device_bytes\": %ld, \"to_host_bytes\": %ld",
            record->copied[MC_TO_DEVICE], record->copied[MC_TO_HOST]);
    print_bandwidth(file, record);
    if (record->pieces)
        fprintf(file, ", \"pieces\": %ld", record->pieces);
    if (record->kernel)
        mc_print_member(file, ",\n   ", "kernel", record->kernel->name);
    if (record->reason)
        mc_print_member(file, ",\n   ", "reason", record->reason);
    if (mc_member_count() > 1) {
        long millionths = (long)(record->share * 1e6 + 0.5);
        fprintf(file, ", \"share\": %ld.%06ld", millionths / 1000000, millionths % 1000000);
    }
    if (record->unshared)
        mc_print_member(file, ",\n   ", "unshared", record->unshared);
    fputc('}', file);
}

static void print_cause(FILE *file, const struct mc_cause *cause)
{
    mc_print_member(file, "\n  {", "file", cause->file);
    fprintf(file, ", \"line\": %d", cause->line);
    if (cause->array)
        mc_print_member(file, ", ", "array", cause->array);
    mc_print_member(file, ", ", "to", cause->direction == MC_TO_HOST ? "host" : "device");
    fprintf(file, ", \"times\": %ld, \"bytes\": %ld", cause->times, cause->bytes);
    mc_print_member(file, ",\n   ", "why", cause->why);
    fputc('}', file);
}

void mc_print_profile_json(FILE *file)
{
    mc_print_member(file, "{", "device", mc_device_name());
    if (mc_device_count == 1)
        fprintf(file, ", \"device_index\": %d", mc_index_of(mc_devices));
    if (mc_global_rank() != MC_NO_RANK)
        fprintf(file, ", \"rank\": %d", mc_global_rank());
    fprintf(file,
            ", \"to_device_bytes\": %ld, \"to_host_bytes\": %ld, \"peak_device_bytes\": %ld,\n",
            mc_traffic.to_device_bytes, mc_traffic.to_host_bytes, mc_traffic.peak_bytes);
    fputs(" \"loops\": [", file);
    for (long i = 0; i < mc_loop_records.count; i++) {
        fputs(i ? "," : "", file);
        print_record(file, mc_loop_records.items[i]);
    }
    fputs("],\n \"repeated_copies\": [", file);
    const mc_cause_list causes = mc_repeated_copies();
    for (long i = 0; i < causes.count; i++) {
        fputs(i ? "," : "", file);
        print_cause(file, &causes.items[i]);
    }
    fputs("]}\n", file);
}
