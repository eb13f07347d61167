/* The passes that turn a unit's assembly text into the same text with probes and a map. */
#ifndef PA_UNIT_UNIT_H
#define PA_UNIT_UNIT_H

#include "format/map.h"
#include "outline/outline.h"

/* Assembles `input` to `output` with the unit's own assembler: silently, with debug information neither split
 * nor compressed, and with no side file. */
typedef gboolean UnitAssemble(const char *input, const char *output, gpointer data, GError **error);

typedef struct {
    const char *input, *output; /* assembly files */
    const char *scratch;        /* a folder for temporary files, which the caller removes */
    PaMap *map;             /* with the fields that describe the build, the ranges, and the driver's notes */
    const Outline *outline; /* or NULL */
    const GArray *remarks;  /* Remark */
    Paths *paths;
    UnitAssemble *assemble;
    gpointer assemble_data;
    gboolean own_convention; /* -ffixed-*, -fcall-saved-* or the like: any register may be live anywhere */
    gboolean verbose;        /* tell on stderr how each range was split */
} UnitJob;

/* Writes job->output. Code that cannot be probed stays as it is, with a note in the map. */
gboolean unit_probe(const UnitJob *job, GError **error);

/* Appends to assembly text the lines that embed and register `map`, and sets its id. For a unit that gets no
 * probes; `text` may be empty. */
void unit_embed(GString *text, PaMap *map);

#endif
