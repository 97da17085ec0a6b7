#include "driver/tune/feed.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool input_is_whole_file(void)
{
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode) &&
           lseek(STDIN_FILENO, 0, SEEK_CUR) == 0;
}

const char *open_feed(struct feed *feed)
{
    if (input_is_whole_file()) {
        feed->pipe[0] = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        feed->pipe[1] = -1;
        feed->is_all_seen = true;
        if (feed->pipe[0] < 0)
            return NULL;
    } else {
        if (pipe2(feed->pipe, O_CLOEXEC) != 0)
            return NULL;
        fcntl(feed->pipe[1], F_SETFL, O_NONBLOCK);
        feed->is_all_seen |= isatty(STDIN_FILENO);
    }
    feed->sent = 0;
    return arena_format(feed->seen.arena, "/proc/self/fd/%d", feed->pipe[0]);
}

static void close_writing_end(struct feed *feed)
{
    if (feed->pipe[1] >= 0)
        close(feed->pipe[1]);
    feed->pipe[1] = -1;
}

/* The end to read has stayed open here, so that a run which has gone raises no SIGPIPE. */
void close_feed(struct feed *feed)
{
    close(feed->pipe[0]);
    close_writing_end(feed);
}

struct pollfd feed_waits_for(struct feed *feed)
{
    if (feed->sent < feed->seen.length)
        return (struct pollfd){feed->pipe[1], POLLOUT, 0};
    if (feed->is_all_seen)
        close_writing_end(feed);
    return (struct pollfd){feed->is_all_seen ? -1 : STDIN_FILENO, POLLIN, 0};
}

void advance_feed(struct feed *feed)
{
    if (feed->sent < feed->seen.length) {
        const ssize_t count =
            write(feed->pipe[1], feed->seen.bytes + feed->sent, feed->seen.length - feed->sent);
        feed->sent += count > 0 ? (size_t)count : 0;
        return;
    }
    char bytes[1 << 16];
    const ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count > 0)
        text_append(&feed->seen, bytes, (size_t)count);
    feed->is_all_seen = count <= 0;
}
