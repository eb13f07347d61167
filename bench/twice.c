/* Runs a program's main in two threads at once. Link with -Wl,--wrap=main. */
#include <pthread.h>

int program_main(int argc, char **argv) __asm__("__real_main");
int twice_main(int argc, char **argv) __asm__("__wrap_main");

typedef struct {
    int argc;
    char **argv;
    int status;
} Call;

static void *call_main(void *data)
{
    Call *call = data;
    call->status = program_main(call->argc, call->argv);
    return NULL;
}

int twice_main(int argc, char **argv)
{
    Call second = {argc, argv, 0};
    pthread_t thread;
    if (pthread_create(&thread, NULL, call_main, &second) != 0)
        return 1;
    int status = program_main(argc, argv);
    pthread_join(thread, NULL);
    return status ? status : second.status;
}
