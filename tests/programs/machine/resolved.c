/* Uses resolver.c and survey.c. */
#include <stdio.h>

int survey(void);
extern int (*volatile chosen)(void), (*volatile chosen_clone)(int);

int main(void)
{
    printf("%d %d %d\n", survey(), chosen(), chosen_clone(7));
    return 0;
}
