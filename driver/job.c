#include "driver/job.h"

#include "driver/files.h"
#include "driver/words.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A signal handler can reach the job in no other way. */
static struct job *volatile running_job;

/* Makes only calls that are safe in a signal handler. The private folder holds no folders. */
static void remove_unfinished_files(void)
{
    const struct job *job = running_job;
    if (!job)
        return;
    VEC_EACH (output, job->outputs)
        unlink(output->draft);
    int folder = open(job->scratch_folder, O_RDONLY | O_DIRECTORY);
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t length; (length = getdents64(folder, entries, sizeof entries)) > 0;)
        for (ssize_t at = 0; at < length; at += ((struct dirent64 *)&entries[at])->d_reclen)
            unlinkat(folder, ((struct dirent64 *)&entries[at])->d_name, 0);
    close(folder);
    rmdir(job->scratch_folder);
    running_job = NULL;
}

static void end_on_signal(int number)
{
    pid_t tool = running_job ? running_job->tool : 0;
    if (tool && kill(tool, SIGTERM) == 0)
        waitpid(tool, NULL, 0);
    remove_unfinished_files();
    raise(number);
}

static void catch_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGABRT, SIGSEGV};
    struct sigaction action = {.sa_handler = end_on_signal, .sa_flags = SA_RESETHAND}, before;
    sigfillset(&action.sa_mask);
    for (int at = 0; at < COUNT_OF(fatal); at++)
        if (sigaction(fatal[at], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(fatal[at], &action, NULL);
}

bool job_start(struct job *job)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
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

bool job_finish(struct job *job, bool succeeded)
{
    VEC_EACH (output, job->outputs)
        if (succeeded && rename(output->draft, output->path) != 0)
            succeeded = report_errno(job->diag, "write", output->path);
    remove_unfinished_files();
    return succeeded;
}

const char *job_scratch(const struct job *job, const char *name)
{
    return arena_format(job->arena, "%s/%s", job->scratch_folder, name);
}

/* `mesicc -o prog.mc other.mc` is a slip too, although prog.mc is no input. */
static bool holds_source(const struct job *job, const char *path)
{
    VEC_EACH (input, job->options->inputs)
        if (is_same_file(path, input->path))
            return true;
    const char *suffix = strrchr(path, '.');
    return job->options->goal <= GOAL_ASSEMBLY && suffix && access(path, F_OK) == 0 &&
           (strcmp(suffix, ".mc") == 0 || strcmp(suffix, ".c") == 0 || strcmp(suffix, ".h") == 0);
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
    if (strcmp(path, "-") == 0 || (exists && !S_ISREG(status.st_mode)))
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

bool job_run(struct job *job, string_list command, const char *capture)
{
    if (job->options->verbose)
        fprintf(stderr, "%s\n", shell_line(job->arena, command));
    VEC_PUSH(job->arena, command, NULL);
    const char *name = command.items[0];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (capture)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, capture,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0666);
    pid_t tool;
    int error = posix_spawnp(&tool, name, &actions, NULL, (char *const *)command.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        errno = error;
        return report_errno(job->diag, "run", name);
    }

    int status = 0;
    job->tool = tool;
    pid_t ended = waitpid(tool, &status, 0);
    job->tool = 0;
    if (ended != tool)
        return report_errno(job->diag, "wait for", name);
    if (WIFSIGNALED(status))
        JOB_ERROR(job, "'%s' was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
    return status == 0;
}
