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
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A signal handler can reach the job in no other way. */
static struct job *volatile running_job;

/* This and the next make only calls that are safe in a signal handler. */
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

/* Each tool leads a process group, so that what it started ends with it and writes nothing more.
 * Orphans become our children, and so can be waited for. */
static void end_tool(pid_t tool)
{
    kill(-tool, SIGKILL);
    while (waitpid(-tool, NULL, 0) > 0)
        continue;
}

static void end_on_signal(int number)
{
    for (int at = 0; running_job && at < JOB_MAX_TOOLS; at++)
        if (running_job->tools[at])
            end_tool(running_job->tools[at]);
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
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* nvcc puts the names of its files between double quotes, and hands them to a shell. */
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

/* A `cc` that is mesicc under another name would start copies without end. */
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
    if (FITS(path, "-", "/dev/std*", "/dev/fd/*") || (exists && !S_ISREG(status.st_mode)))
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

/* A tool's own temporary files go in the private folder too, since it may not live to remove them.
 */
static char *const *tool_environment(const struct job *job, const struct tool *tool)
{
    string_list settings = {0};
    PUSH_WORDS(job->arena, &settings, arena_format(job->arena, "TMPDIR=%s", job->scratch_folder));
    push_list(job->arena, &settings, tool->settings);
    const int own = settings.count;
    for (char **each = environ; *each; each++) {
        bool is_replaced = false;
        for (int at = 0; at < own; at++)
            is_replaced |= strncmp(*each, settings.items[at], strcspn(*each, "=") + 1) == 0;
        if (!is_replaced)
            PUSH_WORDS(job->arena, &settings, *each);
    }
    VEC_PUSH(job->arena, settings, NULL);
    return (char *const *)settings.items;
}

static volatile sig_atomic_t *place_of(struct job *job, pid_t tool)
{
    int at = 0;
    while (at < JOB_MAX_TOOLS - 1 && job->tools[at] != tool)
        at++;
    return &job->tools[at];
}

static void redirect(posix_spawn_file_actions_t *actions, const struct tool *tool)
{
    const int writing = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_init(actions);
    if (tool->input)
        posix_spawn_file_actions_addopen(actions, STDIN_FILENO, tool->input, O_RDONLY, 0);
    if (tool->output)
        posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, tool->output, writing, 0666);
    if (tool->errors)
        posix_spawn_file_actions_addopen(actions, STDERR_FILENO, tool->errors, writing, 0666);
}

pid_t job_spawn(struct job *job, const struct tool *tool)
{
    string_list command = {0};
    push_list(job->arena, &command, tool->command);
    if (job->options->verbose)
        fprintf(stderr, "%s\n", shell_line(job->arena, command));
    VEC_PUSH(job->arena, command, NULL);
    posix_spawn_file_actions_t actions;
    redirect(&actions, tool);
    /* Outside the terminal's process group, using the terminal would stop it. */
    sigset_t blocked, before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTTOU);
    sigaddset(&blocked, SIGTTIN);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    /* A signal that comes now must find the tool's number. */
    sigfillset(&blocked);
    sigprocmask(SIG_BLOCK, &blocked, &before);
    pid_t process;
    int error = posix_spawnp(&process, command.items[0], &actions, &attributes,
                             (char *const *)command.items, tool_environment(job, tool));
    *place_of(job, 0) = error ? 0 : process;
    sigprocmask(SIG_SETMASK, &before, NULL);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return !error || report_errno(job->diag, "run", command.items[0]) ? process : 0;
}

bool job_has_ended(pid_t tool)
{
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)tool, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid;
}

int job_stop(struct job *job, pid_t tool)
{
    int status = 0;
    kill(tool, SIGKILL);
    waitpid(tool, &status, 0);
    end_tool(tool);
    *place_of(job, tool) = 0;
    return status;
}

bool job_run(struct job *job, string_list command, const char *capture)
{
    const char *name = command.items[0];
    const pid_t tool = job_spawn(job, &(struct tool){command, job->tool_input, .output = capture});
    if (!tool)
        return false;
    int status = 0;
    bool has_ended = waitpid(tool, &status, 0) > 0 || report_errno(job->diag, "wait for", name);
    if (status != 0)
        end_tool(tool);
    *place_of(job, tool) = 0;
    if (WIFSIGNALED(status))
        JOB_ERROR(job, "'%s' was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
    else if (status != 0) /* It has most likely said why. */
        fprintf(stderr, "mesicc: '%s' failed, with status %d\n", name, WEXITSTATUS(status));
    return has_ended && status == 0;
}
