/* Copies of any shape arrive whole and touch nothing else, both ways at once, on two devices. */
#include <string.h>

#include "rt/process/threads.h"
#include "rt/queues/copies.h"
#include "rt/queues/events.h"
#include "rt/session/session.h"
#include "tests/unit/mock_loops.h"

enum { ROOM = 6 << 20, ROUNDS = 24 };

static char source[ROOM], returned[2][ROOM], wanted[2][ROOM];

/* From a few rows that are longer than a chunk to thousands of short ones. */
static struct mc_copy any_shape(void)
{
    long rows = pick(0, 1) ? pick(1, 3) : pick(4, 5000), widest = ROOM / rows;
    long bytes = pick(0, 3) ? pick(widest / 4, widest - 9) : pick(1, 99);
    return (struct mc_copy){.offset = pick(0, 4),
                            .bytes = bytes,
                            .rows = rows,
                            .pitch = pick(0, 1) ? bytes + pick(0, 4) : 0,
                            .host = source + pick(0, 4),
                            .host_pitch = pick(0, 1) ? bytes + pick(0, 4) : 0};
}

/* Each download is still under way during the next upload. */
static void send_and_fetch(struct mc_device *device)
{
    void *memory[2];
    long tickets[2] = {0};
    for (int side = 0; side < 2; side++)
        CHECK(MC_DEVICE_DO(device, allocate, ROOM, &memory[side]));
    for (int round = 0; round < ROUNDS + 2; round++) {
        int side = round % 2;
        mc_finish_download(device, tickets[side]);
        CHECK(memcmp(returned[side], wanted[side], ROOM) == 0);
        if (round >= ROUNDS)
            continue;
        struct mc_copy up = any_shape();
        up.memory = memory[side];
        up.queue = MC_UPLOAD_QUEUE;
        mc_upload(device, &up);
        mc_follow_event(device, 0, mc_mark_queue(device, MC_UPLOAD_QUEUE));

        struct mc_copy down = up;
        down.queue = 0;
        down.host = returned[side];
        down.host_pitch = pick(0, 1) ? up.bytes + pick(0, 4) : 0;
        tickets[side] = mc_begin_download(device, &down);
        for (long row = 0; row < up.rows; row++)
            memcpy(wanted[side] + row * mc_host_pitch(&down),
                   (char *)up.host + row * mc_host_pitch(&up), up.bytes);
    }
}

int main(void)
{
    for (long i = 0; i < ROOM; i++)
        source[i] = (char)pick(0, 255);
    CHECK(setenv("MC_DEVICE", "cuda:0+cuda:1", 1) == 0);
    mc_lock();
    mc_choose_device(NULL);
    CHECK(mc_device_count == 2);
    MC_EACH_DEVICE (device)
        send_and_fetch(device);
    CHECK(!mc_other_threads_run());
    mc_unlock();
}
