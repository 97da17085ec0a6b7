/* What the reports that a program writes at its end have in common. */
#ifndef RT_PROFILE_REPORT_H
#define RT_PROFILE_REPORT_H

#include <stdio.h>

#include "rt/session/ranks.h"

/* Stops the program, naming the variable that gave the path, if the file cannot be written. No half
 * of a file is left. */
void mc_write_report(const char *variable, const struct mc_report_file *report,
                     void (*print)(FILE *file));

/* Prints `"key": "value"` after `before`. It is valid JSON whatever bytes the value has. */
void mc_print_member(FILE *file, const char *before, const char *key, const char *value);

#endif
