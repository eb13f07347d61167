#include "driver/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <unistd.h>

void streams_reserve(void)
{
    for (int i = 0; i < STREAMS_COUNT; i++)
        if (fcntl(i, F_GETFD) < 0)
            (void)open("/dev/null", O_PATH | O_CLOEXEC);
}

int streams_open(const Streams *streams, int descriptors[STREAMS_COUNT])
{
    const char *nowhere = streams->silent ? "/dev/null" : NULL;
    const char *paths[] = {streams->input, streams->output ? streams->output : nowhere, nowhere};
    int fault = 0;
    for (int i = 0; i < STREAMS_COUNT; i++) {
        int mode = i == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
        if (i == STDERR_FILENO && streams->messages)
            descriptors[i] = fcntl(streams->messages, F_DUPFD_CLOEXEC, 0);
        else
            descriptors[i] = paths[i] ? open(paths[i], mode | O_CLOEXEC, 0600) : i;
        fault = descriptors[i] < 0 ? errno : fault;
    }
    return fault;
}

void streams_close(const int descriptors[STREAMS_COUNT])
{
    for (int i = 0; i < STREAMS_COUNT; i++)
        if (descriptors[i] >= STREAMS_COUNT)
            close(descriptors[i]);
}

gboolean streams_open_channel(int ends[2])
{
    struct termios modes;
    struct winsize size;
    if (tcgetattr(STDERR_FILENO, &modes) == 0 && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0) {
        cfmakeraw(&modes);
        if (openpty(&ends[0], &ends[1], NULL, &modes, &size) == 0)
            return fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
    }
    return pipe2(ends, O_CLOEXEC) == 0;
}

void streams_drain(int descriptor, GString *text)
{
    char buffer[16384];
    for (ssize_t count; (count = read(descriptor, buffer, sizeof buffer)) != 0;) {
        if (count > 0)
            g_string_append_len(text, buffer, count);
        else if (errno != EINTR)
            break; /* a terminal ends with EIO */
    }
    close(descriptor);
}
