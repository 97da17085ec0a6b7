/* Cuts a program's run into laps that can be compared, by watching its launches.
 *
 * A lap runs from one launch of some loop, the anchor, to a later one. So it holds whole time
 * steps, with their copies, their host code and all that overlaps: its length is what the user
 * sees. The anchor moves to another loop when the program moves on, or when a loop that runs more
 * seldom turns out to matter. */
#ifndef RT_SHARE_LAPS_H
#define RT_SHARE_LAPS_H

#include <stdbool.h>

/* The launches of one loop at about one size. It starts zeroed. */
struct mc_launch_kind {
    long launch; /* The number of its last, counted from 1 among all launches. */
    double launched_at;
    bool is_minor;    /* It runs seldom, and took little of the time when it last did. */
    long first_round; /* For rt/share/balance.c. */
};

struct mc_laps {
    double (*read_clock)(void); /* In seconds. */
    void (*wait)(void);         /* For all that has been launched. */

    long launches;
    const struct mc_launch_kind *anchor;
    long period;      /* The launches after which the anchor comes round, */
    long came_at;     /* and the one at which it last did. */
    int anchor_moves; /* How often the anchor has moved of late, */
    int calm_laps;    /* and the laps since. */

    /* What a program does between two laps, now and then. It is timed until the anchor is back. */
    struct mc_detour {
        struct mc_launch_kind *first; /* Null if there is none just now. */
        long gap;                     /* Launches and seconds since that kind last ran. */
        double gap_seconds, started_at;
    } detour;

    double started_at;
    struct mc_lap {
        long launches;
        double iterations, seconds;
    } current, last;
};

enum mc_lap_event { MC_LAP_GOES_ON, MC_LAP_HAS_ENDED, MC_LAPS_START_ANEW };

/* Called before each launch. A lap that `is_timed` ends only when the devices are done. */
enum mc_lap_event mc_count_in_lap(struct mc_laps *laps, struct mc_launch_kind *kind,
                                  long iterations, bool is_timed);

#endif
