/* Makes probes harmless while a program is loaded. The resolvers of indirect functions run then, before the
 * thread-local storage is set up, and they can call any code. stubs.S calls these functions. */
#ifndef PA_RUNTIME_EARLY_H
#define PA_RUNTIME_EARLY_H

/* At the entry of a static program, which has no thread pointer yet and may not be relocated. */
void pa_early_static(void);

/* When the loader has relocated the runtime, and so before it relocates what depends on it. */
void pa_early_dynamic(void);

/* While the loader relocates a probed module, as it does in dlopen too. Returns pa_register. */
void *pa_early_module(void);

#endif
