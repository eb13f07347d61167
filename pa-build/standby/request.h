/* What pa-build and a compiler on standby say to each other.
 *
 * The compiler's stdin is a socket of type SOCK_SEQPACKET. It sends one byte when it is ready, serves one
 * request at a time, and exits when the socket is shut. A request is an int, the number of words in the
 * command, with these descriptors attached. */
#ifndef PA_STANDBY_REQUEST_H
#define PA_STANDBY_REQUEST_H

#include <signal.h>
#include <sys/socket.h>

enum {
    REQUEST_STREAMS = 3,            /* stdin, stdout and stderr come first */
    REQUEST_TEXT = REQUEST_STREAMS, /* a file of the words and then the environment, each ended by a 0 */
    REQUEST_REPLY,                  /* a pipe for the run's wait status, an int */
    REQUEST_DESCRIPTORS
};

/* The signals that end a build. One that is sent to the standby goes to the run that it serves. */
#define REQUEST_SIGNALS SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE

typedef struct {
    int words;
    struct iovec data;
    struct msghdr message;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(REQUEST_DESCRIPTORS * sizeof(int))];
} Request;

static inline void request_init(Request *request)
{
    *request = (Request){.data = {&request->words, sizeof request->words},
                         .message = {.msg_iov = &request->data,
                                     .msg_iovlen = 1,
                                     .msg_control = request->control,
                                     .msg_controllen = sizeof request->control}};
}

#endif
