/* Loads, runs and unloads each of its arguments, forty times over. After "all", it loads them all at once. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc > 1 && !strcmp(argv[1], "all")) {
        while (--argc > 1 && dlopen(argv[argc], RTLD_NOW))
            ;
        return argc > 1;
    }
    for (int round = 0; round < 40; round++) {
        for (int i = 1; i < argc; i++) {
            void *plugin = dlopen(argv[i], RTLD_NOW);
            if (!plugin)
                return puts(dlerror()), 1;
            ((void (*)(void))dlsym(plugin, "plugin_run"))();
            dlclose(plugin);
        }
    }
    return 0;
}
