/* Loads, runs and unloads each of its arguments, forty times over. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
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
