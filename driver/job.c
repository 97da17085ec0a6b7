#include "driver/job.h"

#include "driver/files.h"
#include "driver/subprocess.h"
#include "driver/words.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A signal handler can reach the job in no other way. */
static struct job *volatile running_job;

/* This function and the next make only calls that are safe in a signal handler. */
static void remove_folder(int parent, const char *name)
{
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t length; (length = getdents64(folder, entries, sizeof entries)) > 0;)
        for (ssize_t at = 0; at < length; at += ((struct dirent64 *)&entries[at])->d_reclen) {
            const char *entry = ((struct dirent64 *)&entries[at])->d_name;
            if (strcmp(entry, ".") != 0 && strcmp(entry, "..") != 0 && unlinkat(folder, entry, 0))
                remove_folder(folder, entry);
        }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

static void remove_unfinished_files(void)
{
    const struct job *job = running_job;
    if (!job)
        return;
    VEC_EACH (output, job->outputs)
        unlink(output->draft);
    for (int at = job->new_folders.count - 1; at >= 0; at--)
        rmdir(job->new_folders.items[at]);
    remove_folder(AT_FDCWD, job->scratch_folder);
    running_job = NULL;
}

static void end_on_signal(int number)
{
    if (running_job)
        kill_tools(running_job);
    remove_unfinished_files();
    raise(number);
}

static void catch_signals(void)
{
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                SIGALRM, SIGXCPU, SIGABRT, SIGSEGV};
    struct sigaction action = {.sa_handler = end_on_signal, .sa_flags = SA_RESETHAND}, before;
    sigfillset(&action.sa_mask);
    for (int at = 0; at < COUNT_OF(fatal); at++)
        if (sigaction(fatal[at], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal[at], &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* A write past the limit on file sizes then fails like any other. */
    signal(SIGCHLD, SIG_DFL); /* Were it ignored, a tool's status would be lost. */
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* A tool's orphans become ours, and can be waited for. */
}

/* nvcc puts the names of its files between double quotes and hands them to a shell, so a TMPDIR
 * that has a character which is special there is not used. */
static const char *temporary_folder(struct arena *arena)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen && !strpbrk(path_absolute(arena, chosen), "$`\"\\,\n") ? chosen
                                                                                    : "/tmp";
}

static const char *find_runtime(const struct job *job)
{
    static const char *const places[] = {"lib/mesicc", "../lib/mesicc"}; /* Built; installed. */
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self)) {
        report_errno(job->diag, "read", "/proc/self/exe");
        return NULL;
    }
    const char *home = path_folder(job->arena, self);
    for (int at = 0; at < COUNT_OF(places); at++) {
        const char *folder = arena_format(job->arena, "%s/%s", home, places[at]);
        if (access(arena_format(job->arena, "%s/libmc.a", folder), R_OK) == 0)
            return path_absolute(job->arena, folder);
    }
    JOB_ERROR(job, "cannot find lib/mesicc/libmc.a in '%s' or above it; 'make install' copies both",
              home);
    return NULL;
}

/* A `cc` that is mesicc under another name would start copies without end. MESICC_DEPTH holds one
 * character for each mesicc above this one. */
static bool is_within_depth(const struct job *job)
{
    enum { DEEPEST = 8 };
    const char *marks = getenv("MESICC_DEPTH");
    if (marks && strlen(marks) >= DEEPEST) {
        JOB_ERROR(job, "the C compiler leads back to mesicc; set MESICC_CC to a real one, as gcc");
        return false;
    }
    return setenv("MESICC_DEPTH", arena_format(job->arena, "%s+", marks ? marks : ""), true) == 0;
}

bool job_start(struct job *job)
{
    job->runtime_folder = find_runtime(job);
    if (!job->runtime_folder || !is_within_depth(job))
        return false;
    const char *parent = temporary_folder(job->arena);
    char *folder = arena_format(job->arena, "%s/mesicc-XXXXXX", path_absolute(job->arena, parent));
    job->scratch_folder = folder;
    running_job = job;
    catch_signals();
    atexit(remove_unfinished_files);
    if (mkdtemp(folder))
        return true;
    running_job = NULL;
    return report_errno(job->diag, "create a temporary folder in", parent);
}

bool job_keep_outputs(struct job *job)
{
    VEC_EACH (output, job->outputs)
        if (rename(output->draft, output->path) != 0)
            return report_errno(job->diag, "write", output->path);
    job->outputs.count = job->new_folders.count = 0;
    return true;
}

bool job_finish(struct job *job, bool succeeded)
{
    succeeded = succeeded && job_keep_outputs(job);
    remove_unfinished_files();
    return succeeded;
}

const char *job_scratch(const struct job *job, const char *name)
{
    return arena_format(job->arena, "%s/%s", job->scratch_folder, name);
}

/* Whether writing to `path` would destroy a source. `mesicc -o prog.mc other.mc` is a mistake too,
 * although prog.mc is not an input. */
static bool holds_source(const struct job *job, const char *path)
{
    VEC_EACH (input, job->options->inputs)
        if (is_same_file(path, input->path))
            return true;
    return job->options->goal <= GOAL_ASSEMBLY && MATCHES(path, "*.mc", "*.c", "*.h") &&
           access(path, F_OK) == 0;
}

const char *job_output(struct job *job, const char *path)
{
    if (holds_source(job, path)) {
        JOB_ERROR(job, "the output would overwrite the input '%s'", path);
        return NULL;
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        JOB_ERROR(job, "cannot write '%s': it is a folder", path);
        return NULL;
    }
    /* A tool that fails removes its output, even if that is one of these two links. */
    if (MATCHES(path, "/dev/stdout", "/dev/stderr"))
        return MATCHES(path, "/dev/stdout") ? "/dev/fd/1" : "/dev/fd/2";
    if (MATCHES(path, "-", "/dev/std*", "/dev/fd/*") || (exists && !S_ISREG(status.st_mode)))
        return path; /* Such as /dev/null, which must not be replaced. */

    char buffer[PATH_MAX];
    const char *target = arena_format(job->arena, "%s", realpath(path, buffer) ? buffer : path);
    /* The draft has the same stem, from which cc names files such as gcov's notes. */
    struct output output = {target, arena_format(job->arena, "%s~%d", target, getpid())};
    VEC_EACH (earlier, job->outputs)
        if (is_same_file(earlier->draft, output.draft)) {
            JOB_ERROR(job, "two outputs are both named '%s'", path);
            return NULL;
        }
    VEC_PUSH(job->arena, job->outputs, output);
    int file = open(output.draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0666);
    if (file < 0 || close(file) != 0) {
        report_errno(job->diag, "write", path);
        return NULL;
    }
    return output.draft;
}

bool job_write(struct job *job, const char *path, const char *bytes, size_t length)
{
    const char *draft = job_output(job, path);
    return draft && (put_bytes(draft, bytes, length) || report_errno(job->diag, "write", path));
}

bool job_make_folders(struct job *job, const char *path)
{
    const char *parent = path_folder(job->arena, path);
    if (access(parent, F_OK) != 0 && strcmp(parent, path) != 0 && !job_make_folders(job, parent))
        return false;
    if (mkdir(path, 0777) != 0)
        return errno == EEXIST || report_errno(job->diag, "create", path);
    VEC_PUSH(job->arena, job->new_folders, path);
    return true;
}
