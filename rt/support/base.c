#include "rt/support/base.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
void AnnotateIgnoreReadsBegin(const char *file, int line) __attribute__((weak));
void AnnotateIgnoreReadsEnd(const char *file, int line) __attribute__((weak));

const struct mc_loop *mc_current_loop;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int saved_errno, saved_cancel_state;

static __thread volatile sig_atomic_t is_inside, has_postponed;
static __thread sigset_t postponed;

void mc_lock(void)
{
    is_inside = true;
    pthread_mutex_lock(&lock);
    saved_errno = errno;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved_cancel_state);
}

void mc_unlock(void)
{
    int cancel_state = saved_cancel_state;
    errno = saved_errno;
    pthread_mutex_unlock(&lock);
    pthread_setcancelstate(cancel_state, NULL);
    is_inside = false;
    if (!has_postponed)
        return;
    sigset_t waiting = postponed;
    sigemptyset(&postponed);
    has_postponed = false;
    pthread_sigmask(SIG_UNBLOCK, &waiting, NULL);
}

bool mc_is_inside_lock(void)
{
    return is_inside;
}

void mc_unblock_at_unlock(int signal_number)
{
    sigaddset(&postponed, signal_number);
    has_postponed = true;
}

void mc_reset_lock(void)
{
    pthread_mutex_init(&lock, NULL);
}

static void report(const char *severity, const char *format, va_list arguments)
{
    if (mc_current_loop)
        fprintf(stderr, "%s:%d: %s: ", mc_current_loop->file, mc_current_loop->line, severity);
    else
        fprintf(stderr, "%s: %s: ", program_invocation_short_name, severity);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void mc_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("note", format, arguments);
    va_end(arguments);
}

void mc_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("warning", format, arguments);
    va_end(arguments);
}

/* Not by fflush(NULL), which would wait for a thread that is reading stdin. */
void mc_fail(const char *format, ...)
{
    if (ftrylockfile(stdout) == 0)
        fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    report("error", format, arguments);
    va_end(arguments);
    fcloseall();
    _exit(1);
}

static void *checked(void *block)
{
    if (!block)
        mc_fail("out of host memory");
    return block;
}

void *mc_allocate(size_t bytes)
{
    return checked(__real_calloc(1, bytes ? bytes : 1));
}

void mc_free(void *block)
{
    __real_free(block);
}

char *mc_format_list(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = mc_allocate(size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *mc_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = mc_format_list(format, arguments);
    va_end(arguments);
    return text;
}

bool mc_is_switched_on(const char *name, bool by_default)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return by_default;
    if (strcmp(text, "0") != 0 && strcmp(text, "1") != 0)
        mc_fail("%s is '%s'; it must be 0 or 1", name, text);
    return *text == '1';
}

void mc_default_variable(const char *name, const char *value)
{
    __typeof__(setenv) *set = (__typeof__(setenv) *)dlsym(RTLD_DEFAULT, "setenv");
    if (set) /* A static program has no symbols to look in. */
        set(name, value, false);
}

void mc_remove_variable(const char *name)
{
    size_t length = strlen(name);
    char **kept = environ;
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, name, length) != 0 || (*entry)[length] != '=')
            *kept++ = *entry;
    *kept = NULL;
}

void mc_begin_loose_reads(void)
{
    if (AnnotateIgnoreReadsBegin)
        AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
}

void mc_end_loose_reads(void)
{
    if (AnnotateIgnoreReadsEnd)
        AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
}

double mc_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void *mc_grow(void *items, long *capacity, long count, size_t size)
{
    if (items && count <= *capacity)
        return items;
    *capacity = mc_max(mc_max(count, 2 * *capacity), 4);
    return checked(__real_realloc(items, *capacity * size));
}
