#include "rt/session/ranks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Open MPI, MVAPICH, MPICH and Intel MPI, Cray's PALS, Slurm. A launcher may run under Slurm, and
 * then knows better. */
static const struct {
    const char *rank, *local_rank;
} variables[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK"},
                 {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_LOCAL_RANK"},
                 {"PMI_RANK", "MPI_LOCALRANKID"},
                 {"PALS_RANKID", "PALS_LOCAL_RANKID"},
                 {"SLURM_PROCID", "SLURM_LOCALID"}};

static int find_rank(bool is_local)
{
    for (int i = 0; i < MC_COUNT(variables); i++) {
        const char *text = getenv(is_local ? variables[i].local_rank : variables[i].rank);
        char *end;
        long rank = text ? strtol(text, &end, 10) : MC_NO_RANK;
        if (text && end > text && !*end && rank >= 0 && rank < INT_MAX)
            return (int)rank;
    }
    return MC_NO_RANK;
}

int mc_global_rank(void)
{
    return find_rank(false);
}

int mc_local_rank(void)
{
    return find_rank(true);
}

/* ---- Reports. A rank cannot see the others' variables, and a path that is its alone must stay as
 * the user gave it. So each holds a lock on the byte of the file that has its number. A lower rank
 * that has the same path either still holds its lock, or has written the file. */

struct mc_report_file {
    char *path;
    int rank, descriptor; /* That is -1 if the file is not locked. */
    struct stat at_start;
};

static bool lock_own_byte(struct mc_report_file *report)
{
    struct flock own = {.l_type = F_WRLCK, .l_start = report->rank, .l_len = 1};
    report->descriptor = open(report->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    return report->descriptor >= 0 && fstat(report->descriptor, &report->at_start) == 0 &&
           fcntl(report->descriptor, F_OFD_SETLK, &own) == 0;
}

struct mc_report_file *mc_reserve_report(const char *path)
{
    int saved_errno = errno;
    char folder[PATH_MAX];
    bool is_relative = *path != '/' && getcwd(folder, sizeof folder);
    struct mc_report_file *report = mc_allocate(sizeof *report);
    *report = (struct mc_report_file){.path = is_relative ? mc_format("%s/%s", folder, path)
                                                          : mc_format("%s", path),
                                      .rank = mc_global_rank(),
                                      .descriptor = -1};
    struct stat status;
    if (stat(report->path, &status) == 0 && !S_ISREG(status.st_mode))
        report->rank = MC_NO_RANK; /* All may write to a terminal. */
    if (report->rank != MC_NO_RANK && !lock_own_byte(report) && report->descriptor >= 0) {
        close(report->descriptor);
        report->descriptor = -1;
    }
    errno = saved_errno;
    return report;
}

/* Where that cannot be told, it may be. */
static bool is_taken(const struct mc_report_file *report)
{
    struct flock lower = {.l_type = F_WRLCK, .l_len = report->rank};
    struct stat now;
    const struct stat *then = &report->at_start;
    return report->descriptor < 0 || fcntl(report->descriptor, F_OFD_GETLK, &lower) != 0 ||
           lower.l_type != F_UNLCK || stat(report->path, &now) != 0 ||
           now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
           now.st_mtim.tv_nsec != then->st_mtim.tv_nsec;
}

const char *mc_report_path(const struct mc_report_file *report)
{
    if (report->rank <= 0 || !is_taken(report))
        return report->path;
    const char *name = strrchr(report->path, '/'), *extension = strrchr(report->path, '.');
    if (!extension || (name && extension <= name + 1))
        extension = report->path + strlen(report->path);
    return mc_format("%.*s.%d%s", (int)(extension - report->path), report->path, report->rank,
                     extension);
}
