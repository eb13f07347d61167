/* The loop touches 1000 fresh pages. It runs 3 times in each of two threads, or of two processes with "fork".
 */
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096 };
volatile long pages = 1000;

__attribute__((noinline)) static void touch(volatile char *memory, long size)
{
    for (long at = 0; at < size; at += PAGE) /* @touch */
        memory[at] = 1;
}

static void *three_times(void *unused)
{
    for (volatile int round = 0; round < 3; round++) {
        char *memory = mmap(NULL, pages * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise(memory, pages * PAGE, MADV_NOHUGEPAGE);
        touch(memory, pages * PAGE);
    }
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t other;
    if (argc > 1 && strcmp(argv[1], "fork") == 0) {
        pid_t child = fork();
        three_times(NULL);
        return child && wait(NULL) != child;
    }
    pthread_create(&other, NULL, three_times, NULL);
    three_times(NULL);
    return pthread_join(other, NULL);
}
