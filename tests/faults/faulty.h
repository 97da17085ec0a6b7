/* A library that stands in front of the driver that REAL_DRIVER names, and fails when told to.
 *
 * FAULT="NAME N ERROR LATER" makes the Nth call of a function fail with that error. LATER says
 * which calls fail after it: `none`, those of the `same` function, or `all`, as when a device is
 * lost. Each call's name is added to the file that FAULT_LOG names. Both APIs take only integers
 * and pointers, so one signature serves all. */
#ifndef TESTS_FAULTS_FAULTY_H
#define TESTS_FAULTS_FAULTY_H

#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH_WORD(F) \
    F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7), F(8), F(9), F(10), F(11), F(12), F(13)
#define WORD_PARAMETER(n) long word_##n
#define WORD_NAME(n) word_##n
#define WORD_ITEM(n) words[n]

/* Defines the function with that symbol, which passes its arguments to `handle`. */
#define STAND_IN(name, symbol, handle)                               \
    long stand_in_##name(EACH_WORD(WORD_PARAMETER)) __asm__(symbol); \
    long stand_in_##name(EACH_WORD(WORD_PARAMETER))                  \
    {                                                                \
        return handle(symbol, (long[]){EACH_WORD(WORD_NAME)});       \
    }

static struct {
    const char *name, *later;
    int nth, error;
} fault;
static void *real_library;
static int log_file = -1;

__attribute__((constructor)) static void read_settings(void)
{
    const char *setting = getenv("FAULT"), *log = getenv("FAULT_LOG");
    char *rest = strdup(setting ? setting : "nothing 1 0 none");
    fault.name = strsep(&rest, " ");
    fault.nth = (int)strtol(rest, &rest, 10);
    fault.error = (int)strtol(rest, &rest, 10);
    fault.later = rest + 1;
    real_library = dlopen(getenv("REAL_DRIVER"), RTLD_NOW);
    if (!real_library)
        abort();
    if (log)
        log_file = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0600);
}

/* The error that this call must give, or 0. */
static int planned_error(const char *name)
{
    static atomic_int calls;
    if (log_file >= 0)
        dprintf(log_file, "%s\n", name);
    bool is_same = strcmp(name, fault.name) == 0;
    if (is_same && ++calls == fault.nth)
        return fault.error;
    bool lasts = strcmp(fault.later, "all") == 0 || (is_same && strcmp(fault.later, "same") == 0);
    return lasts && calls >= fault.nth ? fault.error : 0;
}

static long call_real(const char *name, const long *words)
{
    long (*function)(EACH_WORD(WORD_PARAMETER)) = dlsym(real_library, name);
    return function(EACH_WORD(WORD_ITEM));
}

#endif
