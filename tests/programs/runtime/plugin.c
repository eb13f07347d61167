/* A library, whose constructor runs a loop too. */
#include "work.h"

void plugin_run(void);

__attribute__((constructor)) void plugin_run(void)
{
    work(50000);
}
