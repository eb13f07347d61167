/* Profiles made by hand, for tests of pa-report that need exact times. Each function adds to the last map,
 * function or process, and a pointer that it returns is good until the next of its kind is added. */
#ifndef PA_TESTS_FIXTURE_H
#define PA_TESTS_FIXTURE_H

#include "input/profile.h"

/* `table` is the text of its instruction time table. */
Profile *fixture_profile(const char *table);

/* A unit whose file 0 is `source`, with the hash "1". */
PaMap *fixture_unit(Profile *profile, guint64 id, const char *source);
gint fixture_file(PaMap *map, const char *path, const char *hash);
gint fixture_loop(PaMap *map, gint file, guint first_line, guint last_line, gint parent);
void fixture_function(PaMap *map, const char *symbol, gint file);

/* A scalar loop with probes, one iteration a trip, and one `nop`. Returns its index. */
gint fixture_part(PaMap *map, gint loop, gint parent);
void fixture_share(PaMap *map, gint part, PaShare share);
void fixture_instruction(PaMap *map, gint part, gint loop, const char *mnemonic, guint flags);
void fixture_range(PaMap *map, PaMode mode, gboolean matched);

/* A process that loaded the units from index `first_unit` on. */
PaProcess *fixture_process(Profile *profile, guint64 start, guint first_unit);

/* A thread that spent `outside_ns` outside all parts. */
PaThread *fixture_thread(PaProcess *process, guint64 outside_ns);

typedef struct {
    guint64 map;
    gint part;
    gint under; /* the node of the part that was running around it; 0 for none */
    guint64 entries, trips, ns;
} FixtureRun;

/* Entries that were all timed. Returns their node. */
gint fixture_run(PaThread *thread, FixtureRun run);

#endif
