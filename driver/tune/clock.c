#include "driver/tune/clock.h"

#include "support/arena.h"

#include <signal.h>
#include <time.h>

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

/* `timeout` and some shells send one signal twice: to the process, and to its group. */
static const double ECHO_SECONDS = 0.2;

/* These are shared with the signal handler, which can reach nothing but globals. */
static struct sigaction earlier[COUNT_OF(interrupts)];
static volatile sig_atomic_t has_come, is_acknowledged;
static double came_at;

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void note_interrupt(int number)
{
    if (!has_come)
        came_at = seconds_now();
    has_come = true;
    if (seconds_now() - came_at < ECHO_SECONDS)
        return;
    for (int at = 0; at < COUNT_OF(interrupts); at++)
        sigaction(interrupts[at], &earlier[at], NULL);
    raise(number);
}

void catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    for (int at = 0; at < COUNT_OF(interrupts); at++)
        if (sigaction(interrupts[at], NULL, &earlier[at]) == 0 && earlier[at].sa_handler != SIG_IGN)
            sigaction(interrupts[at], &action, NULL);
}

bool is_interrupted(void)
{
    return has_come && !is_acknowledged;
}

bool was_interrupted(void)
{
    return has_come;
}

void acknowledge_interrupt(void)
{
    is_acknowledged = has_come;
}
