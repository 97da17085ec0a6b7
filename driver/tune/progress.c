#include "driver/tune/progress.h"

#include "driver/tune/clock.h"
#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, USUAL_COLUMNS = 80 };
/* A log gets a line after this long, or when the best time has fallen to this share of the last. */
static const double QUIET_SECONDS = 10, GAIN_WORTH_A_LINE = 0.98;

void show_progress(struct progress *progress, const struct entry *entry, double done)
{
    const double best = best_seconds(entry);
    const int filled = (int)(fmin(done, 1) * BAR_WIDTH);
    char line[160];
    snprintf(line, sizeof line, "  [%-*.*s] %d of %d settings, best %.4g ms (%.2fx)", BAR_WIDTH,
             filled, "####################", entry->trials.count, entry->setting_count, best * 1e3,
             entry->default_seconds / best);
    if (isatty(STDERR_FILENO)) {
        struct winsize size = {0};
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
        fprintf(stderr, "\r%.*s\033[K", (size.ws_col ? size.ws_col : USUAL_COLUMNS) - 1, line);
    } else if (best < GAIN_WORTH_A_LINE * progress->shown_best ||
               seconds_now() > progress->shown_at + QUIET_SECONDS) {
        fprintf(stderr, "%s\n", line);
        *progress = (struct progress){seconds_now(), best};
    }
}

void clear_progress(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

const char *describe_entry(struct arena *arena, const struct entry *entry)
{
    struct text out = {.arena = arena};
    int counts[OUTCOMES] = {0};
    VEC_EACH (trial, entry->trials)
        counts[trial->outcome]++;
    text_print(&out, "  tried    %d of %d settings", entry->trials.count, entry->setting_count);
    for (int outcome = OUTCOME_OK + 1; outcome < OUTCOMES; outcome++)
        if (counts[outcome])
            text_print(&out, "; %s: %d", outcome_names[outcome], counts[outcome]);
    text_line(&out, "\n  default  %.4g ms", entry->default_seconds * 1e3);
    if (entry->choice.setting)
        text_line(&out, "  best     %.4g ms, %.2fx as fast: %s", entry->chosen_seconds * 1e3,
                  entry->default_seconds / entry->chosen_seconds,
                  describe_setting(arena, entry->choice.setting));
    else
        text_line(&out, "  best     the default: nothing was faster by more than noise");
    return text_string(&out);
}
