/* The choice of shares, against a model of a GPU and a CPU on a clock of its own. Whatever the
 * rates and the order of the loops, it comes to rest, near the best that can be had. */
#include <string.h>

#include "rt/share/balance.h"
#include "tests/unit/check.h"

enum { GPU, CPU, MEMBERS, MOST_LOOPS = 8 };

#define MOVE_SECONDS 0.02 /* For all of the data, when the cut moves. */
#define LAUNCH_SECONDS 5e-6
#define JOIN_SECONDS 5e-5 /* For a launch that is shared. */

struct program {
    double seconds[MOST_LOOPS][MEMBERS]; /* Of each loop, on each device alone. */
    int repeats[MOST_LOOPS];             /* In a step, each loop runs so many times in a row. */
    int steps;
};

/* Of the last half of the steps. */
struct outcome {
    double step_seconds, gpu_share;
    int steps_with_moves;
};

static double now, idle_at; /* The GPU alone runs behind the host. */
static struct mc_launch_kind kinds[MOST_LOOPS];

static double read_clock(void)
{
    return now;
}

static void wait(void)
{
    now = now > idle_at ? now : idle_at;
}

static double jitter(double seconds)
{
    return seconds * (1 + (double)pick(0, 20) / 1000);
}

/* Returns whether the cut has moved. */
static bool launch(struct mc_balance *balance, struct mc_launch_kind *kind, const double *alone,
                   double *cut)
{
    double shares[MEMBERS], seconds[MEMBERS];
    bool is_timed = mc_balance_launch(balance, kind, 1000, shares);
    double moved = __builtin_fabs(shares[GPU] - *cut);
    *cut = shares[GPU];
    seconds[GPU] = jitter(shares[GPU] * alone[GPU] + moved * MOVE_SECONDS);
    seconds[CPU] = jitter(shares[CPU] * alone[CPU]);
    if (shares[CPU] == 0 && moved == 0) {
        now += LAUNCH_SECONDS;
        idle_at = (now > idle_at ? now : idle_at) + seconds[GPU];
        return false;
    }
    wait();
    now += seconds[GPU] > seconds[CPU] ? seconds[GPU] : seconds[CPU];
    bool is_shared = shares[GPU] > 0 && shares[CPU] > 0;
    now += is_shared * JOIN_SECONDS;
    if (is_shared && is_timed)
        mc_report_parts(balance, shares, seconds);
    return moved > 0;
}

static struct outcome run(struct mc_balance *balance, struct program program)
{
    struct outcome outcome = {0};
    int half = program.steps / 2;
    double start = 0;
    for (int step = 0; step < program.steps; step++) {
        bool has_moved = false;
        if (step == half) {
            wait();
            start = now;
        }
        for (int l = 0; l < MOST_LOOPS; l++)
            for (int r = 0; r < program.repeats[l]; r++)
                has_moved |= launch(balance, &kinds[l], program.seconds[l], &outcome.gpu_share);
        outcome.steps_with_moves += has_moved && step >= half;
    }
    wait();
    outcome.step_seconds = (now - start) / half;
    return outcome;
}

static struct mc_balance fresh_balance(void)
{
    memset(kinds, 0, sizeof kinds);
    return (struct mc_balance){.members = MEMBERS,
                               .has_cpu = true,
                               .guess = {0.97, 0.03},
                               .laps = {.read_clock = read_clock, .wait = wait}};
}

static double better_alone(const struct program *program)
{
    double alone[MEMBERS] = {0};
    for (int l = 0; l < MOST_LOOPS; l++)
        for (int m = 0; m < MEMBERS; m++)
            alone[m] += program->repeats[l] * program->seconds[l][m];
    return alone[GPU] < alone[CPU] ? alone[GPU] : alone[CPU];
}

/* Gives the time of a step, over that on the better device alone. */
static double check_program(struct mc_balance *balance, struct program program)
{
    struct outcome outcome = run(balance, program);
    double ratio = outcome.step_seconds / better_alone(&program);
    CHECK(ratio <= 1.05 && outcome.steps_with_moves == 0);
    return ratio;
}

static double check_alone(struct program program)
{
    struct mc_balance balance = fresh_balance();
    return check_program(&balance, program);
}

static void check_one_loop(void)
{
    static const double cpu_over_gpu[] = {0.01, 0.1, 0.34, 1, 3, 10, 40, 1000};
    for (int i = 0; i < MC_COUNT(cpu_over_gpu); i++) {
        double slower = cpu_over_gpu[i];
        double ratio = check_alone((struct program){{{0.01, 0.01 * slower}}, {1}, 80});
        CHECK(ratio < 0.8 || slower < 0.3 || slower > 3);
        check_alone((struct program){{{2e-5, 2e-5 * slower}}, {1}, 200000});
    }
}

/* A long run may learn again, which moves the cut for a few steps. */
static void check_random_step(void)
{
    struct program program = {.steps = 200};
    double cpu_over_gpu = (double)(1 << pick(0, 10)) / 8;
    for (long l = pick(0, MOST_LOOPS - 1); l >= 0; l--) {
        program.repeats[l] = (int)(pick(0, 2) ? 1 : pick(0, 3) ? pick(2, 4) : pick(5, 30));
        program.seconds[l][GPU] = 0.02 / (1 << pick(0, 5));
        program.seconds[l][CPU] = program.seconds[l][GPU] * cpu_over_gpu * (double)pick(2, 8) / 4;
    }
    struct mc_balance balance = fresh_balance();
    struct outcome outcome = run(&balance, program);
    CHECK(outcome.step_seconds <= 1.05 * better_alone(&program));
    CHECK(outcome.steps_with_moves <= program.steps / 10);
}

int main(void)
{
    check_one_loop();
    for (int round = 0; round < 200; round++)
        check_random_step();
    /* Loops of unlike weight; one that runs seldom but decides; one that does not matter. */
    CHECK(check_alone((struct program){{{0.05, 0.1}, {0.002, 0.002}}, {1, 2}, 100}) < 0.8);
    check_alone((struct program){{{1e-4, 2e-5}, {0.1, 20}}, {2000, 1}, 80});
    CHECK(check_alone((struct program){{{0.01, 0.01}, {0.01, 0.02}}, {100, 1}, 8}) < 0.6);
    /* Phases that take turns, and that want different devices. */
    check_alone((struct program){{{0.002, 0.001}, {0.001, 0.05}}, {20, 20}, 100});

    /* A program that moves on to other loops, and then adds one to its steps. */
    struct mc_balance balance = fresh_balance();
    struct program program = {{{0.01, 0.001}, {0.01, 5}, {0.01, 0.01}, {0.01, 0.02}}, {1}, 100};
    for (int l = 0; l < 4; l++) {
        program.repeats[0] = l == 0;
        program.repeats[1] = l == 1;
        program.repeats[l] = 1;
        CHECK(check_program(&balance, program) < 0.8 || l < 2);
    }
}
