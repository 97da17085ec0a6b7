#include "driver/tune/input_replay.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool input_is_whole_file(void)
{
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode) &&
           lseek(STDIN_FILENO, 0, SEEK_CUR) == 0;
}

const char *open_replay(struct input_replay *replay)
{
    if (input_is_whole_file()) {
        replay->pipe[0] = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        replay->pipe[1] = -1;
        replay->is_all_seen = true;
        if (replay->pipe[0] < 0)
            return NULL;
    } else {
        if (pipe2(replay->pipe, O_CLOEXEC) != 0)
            return NULL;
        fcntl(replay->pipe[1], F_SETFL, O_NONBLOCK);
        replay->is_all_seen |= isatty(STDIN_FILENO);
    }
    replay->sent = 0;
    return arena_format(replay->seen.arena, "/proc/self/fd/%d", replay->pipe[0]);
}

static void close_writing_end(struct input_replay *replay)
{
    if (replay->pipe[1] >= 0)
        close(replay->pipe[1]);
    replay->pipe[1] = -1;
}

/* The end to read has stayed open here, so that a run which has gone raises no SIGPIPE. */
void close_replay(struct input_replay *replay)
{
    close(replay->pipe[0]);
    close_writing_end(replay);
}

struct pollfd replay_waits_for(struct input_replay *replay)
{
    if (replay->sent < replay->seen.length)
        return (struct pollfd){replay->pipe[1], POLLOUT, 0};
    if (replay->is_all_seen)
        close_writing_end(replay);
    return (struct pollfd){replay->is_all_seen ? -1 : STDIN_FILENO, POLLIN, 0};
}

void advance_replay(struct input_replay *replay)
{
    if (replay->sent < replay->seen.length) {
        const ssize_t count = write(replay->pipe[1], replay->seen.bytes + replay->sent,
                                    replay->seen.length - replay->sent);
        replay->sent += count > 0 ? (size_t)count : 0;
        return;
    }
    char bytes[1 << 16];
    const ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count > 0)
        text_append(&replay->seen, bytes, (size_t)count);
    replay->is_all_seen = count <= 0;
}
