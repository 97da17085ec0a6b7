#include "driver/subprocess.h"

#include "driver/files.h"
#include "driver/words.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void kill_group(pid_t tool)
{
    kill(-tool, SIGKILL);
    while (waitpid(-tool, NULL, 0) > 0)
        continue;
}

void kill_tools(const struct job *job)
{
    for (int at = 0; at < JOB_MAX_TOOLS; at++)
        if (job->tools[at])
            kill_group(job->tools[at]);
}

/* A tool's temporary files go in the job's private folder, since it may not live to remove them. */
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

/* The job's slot that holds `tool`; for 0, a free one. */
static volatile sig_atomic_t *slot_of(struct job *job, pid_t tool)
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

pid_t start_tool(struct job *job, const struct tool *tool)
{
    string_list command = {0};
    push_list(job->arena, &command, tool->command);
    if (job->options->verbose)
        fprintf(stderr, "%s\n", shell_line(job->arena, command));
    VEC_PUSH(job->arena, command, NULL);
    posix_spawn_file_actions_t actions;
    redirect(&actions, tool);
    /* The tool is outside the terminal's process group, so using the terminal would stop it. */
    sigset_t blocked, before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTTOU);
    sigaddset(&blocked, SIGTTIN);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    /* Signals wait until the tool is in its slot, where the handler will look for it. */
    sigfillset(&blocked);
    sigprocmask(SIG_BLOCK, &blocked, &before);
    pid_t process;
    int error = posix_spawnp(&process, command.items[0], &actions, &attributes,
                             (char *const *)command.items, tool_environment(job, tool));
    *slot_of(job, 0) = error ? 0 : process;
    sigprocmask(SIG_SETMASK, &before, NULL);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return !error || report_errno(job->diag, "run", command.items[0]) ? process : 0;
}

bool tool_has_ended(pid_t tool)
{
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)tool, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid;
}

int stop_tool(struct job *job, pid_t tool)
{
    int status = 0;
    kill(tool, SIGKILL);
    waitpid(tool, &status, 0);
    kill_group(tool);
    *slot_of(job, tool) = 0;
    return status;
}

/* What the tool prints goes to the file `capture`, unless that is null. */
static bool run_capturing(struct job *job, string_list command, const char *capture)
{
    const char *name = command.items[0];
    const pid_t tool = start_tool(job, &(struct tool){command, job->tool_input, .output = capture});
    if (!tool)
        return false;
    int status = 0;
    bool has_ended = waitpid(tool, &status, 0) > 0 || report_errno(job->diag, "wait for", name);
    if (status != 0)
        kill_group(tool);
    *slot_of(job, tool) = 0;
    if (WIFSIGNALED(status))
        JOB_ERROR(job, "'%s' was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
    else if (status != 0) /* It has most likely said why. */
        fprintf(stderr, "mesicc: '%s' failed, with status %d\n", name, WEXITSTATUS(status));
    return has_ended && status == 0;
}

const char *tool_output(struct job *job, string_list command)
{
    const char *path = job_scratch(job, "output");
    const struct source *file =
        run_capturing(job, command, path) ? read_file(job->arena, job->diag, path) : NULL;
    return file ? file->text : NULL;
}

bool run_tool(struct job *job, string_list command)
{
    return run_capturing(job, command, NULL);
}
