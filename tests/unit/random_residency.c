/* Random launches, host accesses and reallocations give what a model that has no device gives:
 * on one device, and shared by two and the CPU with cuts that move at each launch. */
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>

#include "tests/unit/mock_loops.h"

enum { OBJECTS = 14, LONGEST = 3000, ROWS = 6, TABLES = 3, WIDTH = 20, ROUNDS = 30000 };

void *__real_malloc(size_t size);

static struct object {
    unsigned *data, *model;
    long length;
} objects[OBJECTS];

static unsigned **tables[TABLES], *model_tables[TABLES][ROWS];
static long on_device, rows_on_device, on_host;

static struct object *any_object(void)
{
    return &objects[pick(0, OBJECTS - 1)];
}

static void set_row(int table, int row, const struct object *object, long start)
{
    mc_write(&tables[table][row], sizeof(void *));
    tables[table][row] = object ? object->data + start : NULL;
    model_tables[table][row] = object ? object->model + start : NULL;
}

static void clear_rows_in(const struct object *object)
{
    for (int t = 0; t < TABLES; t++)
        for (int r = 0; r < ROWS; r++)
            if ((unsigned long)model_tables[t][r] - (unsigned long)object->model < 4UL * LONGEST)
                set_row(t, r, NULL, 0);
}

/* The first object is memory that the runtime does not know. */
static void renew(struct object *object)
{
    long length = pick(WIDTH, LONGEST), kept = pick(0, 1) ? mc_min(length, object->length) : 0;
    clear_rows_in(object);
    if (!kept) {
        free(object->data);
        object->data = object == objects ? __real_malloc(4 * LONGEST) : malloc(4 * length);
    } else if (object != objects) {
        object->data = realloc(object->data, 4 * length);
    }
    CHECK(object->data);
    for (long i = kept; i < length; i++)
        object->data[i] = object->model[i] = pick(0, 999);
    object->length = length;
}

/* The first of `n` places, `step` apart, that all lie in the object. */
static long any_start(const struct object *object, long n, long step)
{
    long start = pick(0, object->length - 1 - (n - 1) * labs(step));
    return step < 0 ? start - (n - 1) * step : start;
}

static void launch(void)
{
    static const unsigned ways[] = {MC_EXACT, MC_EXACT, 0, MC_UNBOUNDED};
    struct object *out = any_object(), *in = any_object();
    long out_step = pick(0, 1) ? 1 : pick(0, 1) ? 3 : -2, in_step = pick(-2, 2);
    long n = pick(1, mc_min(out->length, in->length) / 3);
    long to = any_start(out, n, out_step), from = any_start(in, n, in_step);
    unsigned how = ways[pick(0, out == objects || in == objects ? 2 : 3)];
    if (launch_mix(n, out->data + to, out_step, in->data + from, in_step, how))
        on_device++;
    else
        on_host++;
    mix(n, out->model + to, out_step, in->model + from, in_step);
}

/* Each row index has its own part of an object, so the rows of one table never overlap. */
static void change_row(void)
{
    struct object *object = &objects[pick(1, OBJECTS - 1)];
    int row = (int)pick(0, ROWS - 1);
    if ((row + 1) * WIDTH <= object->length)
        set_row((int)pick(0, TABLES - 1), row, object, row * WIDTH);
}

static void launch_rows(void)
{
    long out = pick(0, TABLES - 1), in = pick(0, TABLES - 1), width = pick(WIDTH - 1, WIDTH);
    rows_on_device += launch_mix_rows(ROWS, tables[out], tables[in], width);
    mix_rows(ROWS, model_tables[out], model_tables[in], width);
}

static void use_on_host(void)
{
    struct object *object = any_object();
    long step = pick(0, 2) ? 1 : pick(2, WIDTH),
         n = pick(1, pick(0, 1) ? 1 : object->length / step);
    long start = any_start(object, n, step);
    enum mc_use use = pick(MC_HOST_READS, MC_HOST_OVERWRITES);
    if (pick(0, 20))
        MC_GUARD(use, mc_guard_box, object->data + start, 4, MC_SHAPE(4 * step, n));
    else
        MC_GUARD(use, mc_guard_object, object->data + start);
    for (long i = start; i < start + n * step; i += step) {
        CHECK(use == MC_HOST_OVERWRITES || object->data[i] == object->model[i]);
        if (use != MC_HOST_READS)
            object->data[i] = object->model[i] = pick(0, 999);
    }
}

static void run_rounds(void)
{
    on_device = rows_on_device = on_host = 0;
    for (int round = 0; round < ROUNDS; round++) {
        long choice = pick(0, 199);
        mock_operations = (double)pick(0, 1); /* Long and brief tasks are queued differently. */
        if (choice < 70)
            launch();
        else if (choice < 110)
            launch_rows();
        else if (choice < 120)
            change_row();
        else if (choice < 197)
            use_on_host();
        else if (choice < 199)
            renew(any_object());
        else
            mc_write_all();
    }
    mc_read_all();
    for (struct object *object = objects; object < objects + OBJECTS; object++)
        CHECK(memcmp(object->data, object->model, 4 * object->length) == 0);
    CHECK(on_device > ROUNDS / 4 && rows_on_device > ROUNDS / 10 && on_host > 0);
}

static void *wait_at(void *barrier)
{
    pthread_barrier_wait(barrier);
    return NULL;
}

int main(void)
{
    static unsigned models[OBJECTS][LONGEST];
    use_mock_device();
    pid_t sharer = fork();
    CHECK(sharer >= 0);
    if (sharer == 0)
        CHECK(setenv("MC_DEVICE", "cuda:0+cpu+cuda:1", true) == 0 &&
              setenv("MC_SHARES", "1+1+1,1+0+1,1+3+0,0+1+4,2+1+9,0+0+1,1+1+1", true) == 0);
    for (int t = 0; t < TABLES; t++)
        tables[t] = calloc(ROWS, sizeof *tables[t]);
    for (int i = 0; i < OBJECTS; i++) {
        objects[i].model = models[i];
        renew(&objects[i]);
    }
    run_rounds();

    /* Again, with another thread alive, so that memory is transient. */
    pthread_t thread;
    pthread_barrier_t barrier;
    CHECK(pthread_barrier_init(&barrier, NULL, 2) == 0);
    CHECK(pthread_create(&thread, NULL, wait_at, &barrier) == 0);
    run_rounds();
    wait_at(&barrier);
    int status = 0;
    CHECK(sharer == 0 || waitpid(sharer, &status, 0) == sharer);
    return pthread_join(thread, NULL) || status;
}
