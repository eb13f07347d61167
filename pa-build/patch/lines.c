#include "patch/lines.h"

const Loc **lines_find(const Scheme *scheme)
{
    const CodeFunction *function = scheme->function;
    const Loc **lines = g_new0(const Loc *, scheme->regions->regions->len);
    for (guint i = function->insns->len; i-- > 0;) {
        const CodeInsn *insn = CODE_INSN(function, i);
        const RegionInsn *origin = &scheme->regions->insns[i];
        /* The lines differ in the code of an inlined callee. */
        if (origin->region >= 0 && !lines[origin->region] && !origin->serves.members && origin->line &&
            origin->line == insn->place.line &&
            origin->loop == SCHEME_REGION(scheme, origin->region)->part.loop)
            lines[origin->region] = locs_at(function->layout->text, insn->line);
    }
    return lines;
}
