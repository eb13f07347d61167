/* The offsets that stubs.S shares with C. thread.h and calls.c assert them. */
#ifndef PA_RUNTIME_LAYOUT_H
#define PA_RUNTIME_LAYOUT_H

/* In PaLocal. */
#define PA_LOCAL_FRAME 16
#define PA_LOCAL_LINKS 24
#define PA_LOCAL_LINK_MASK 32
#define PA_LOCAL_TAIL_FRAME 40
#define PA_LOCAL_TAIL_FROM 48
#define PA_LOCAL_TAIL_TARGET 56

/* In PaLink. */
#define PA_LINK_FROM 0
#define PA_LINK_TO 8
#define PA_LINK_CALLS 16
#define PA_LINK_RECORD 24
#define PA_LINK_SIZE 32
#define PA_LINK_HASH 0x61c88647

#endif
