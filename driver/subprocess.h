/* Running other programs: cc, nvcc, and the program that is being tuned.
 *
 * No shell is involved. Each tool leads its own process group, so that whatever it has started
 * ends with it and writes nothing after the job has cleaned up. */
#ifndef DRIVER_SUBPROCESS_H
#define DRIVER_SUBPROCESS_H

#include "driver/job.h"

/* Runs a tool and waits for it. Returns false if it fails, which has then been reported. */
bool run_tool(struct job *job, string_list command);

/* The same, but returns what the tool prints, or null. */
const char *tool_output(struct job *job, string_list command);

/* A process that runs beside this one. */
struct tool {
    string_list command;
    const char *input, *output, *errors; /* Files for its standard streams; null to share ours. */
    string_list settings;                /* NAME=VALUE, which replace those of our environment. */
};

/* Returns 0 after an error. Fewer than JOB_MAX_TOOLS may be running, and each must be stopped. */
pid_t start_tool(struct job *job, const struct tool *tool);
bool tool_has_ended(pid_t tool);

/* Ends it, with all that it has started, and returns its status as waitpid does. */
int stop_tool(struct job *job, pid_t tool);

/* Ends every tool of the job. It is safe in a signal handler. */
void kill_tools(const struct job *job);

#endif
