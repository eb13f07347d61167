#include "driver/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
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
    const char *paths[] = {streams->input, streams->output ? streams->output : nowhere,
                           streams->errors ? streams->errors : nowhere};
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

void streams_show_errors(const Streams *streams)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!streams->silent && g_file_get_contents(streams->errors, &text, &size, NULL))
        (void)fwrite(text, 1, size, stderr);
}
