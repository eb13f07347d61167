#include "patch/spots.h"

#include <string.h>

enum { FARTHEST_MOVE = 32 }; /* instructions */

gboolean spots_is_endbr(const CodeInsn *insn)
{
    return insn->is.idle && strcmp(insn->is.mnemonic, "endbr64") == 0;
}

gboolean spots_is_glued_to_next(const CodeFunction *function, const CodeInsn *insn)
{
    TextSlice operands = TEXT_LINE(function->layout->text, insn->last_line)->arguments;
    return !insn->opaque && (text_has(operands, "@tlsgd") || text_has(operands, "@tlsld") ||
                             text_has(operands, "@TLSGD") || text_has(operands, "@TLSLD"));
}

X86Set spots_held_in(const Scheme *scheme, guint block)
{
    gint loop = scheme->function->loops->innermost[block];
    return loop < 0 ? 0 : scheme->loops[loop].held;
}

Point spots_before(const Scheme *scheme, guint index, PointKind kind, GArray *steps)
{
    const CodeInsn *insn = CODE_INSN(scheme->function, index);
    return (Point){kind,
                   insn->line,
                   insn->fragment,
                   NULL,
                   scheme->liveness->before[index] | spots_held_in(scheme, insn->block),
                   scheme->regions->insns[index].region,
                   steps};
}

Point spots_on_arrival(const Scheme *scheme, guint index, PointKind kind, GArray *steps)
{
    Point point = spots_before(scheme, index, kind, steps);
    if (spots_is_endbr(CODE_INSN(scheme->function, index))) {
        point.line = CODE_INSN(scheme->function, index)->last_line + 1;
        point.kind = kind == POINT_BEFORE ? POINT_AT_ENDBR : POINT_ON_ARRIVAL_AT_ENDBR;
    }
    return point;
}

/* What a probe before an instruction pays for saving the flags and a register. */
static guint cost_before(const Scheme *scheme, guint index, const X86Part *part)
{
    const CodeInsn *insn = CODE_INSN(scheme->function, index);
    X86Set live = scheme->liveness->before[index] | spots_held_in(scheme, insn->block);
    if (index && spots_is_glued_to_next(scheme->function, insn - 1))
        return G_MAXUINT;
    return (live & X86_FLAGS ? 2 : 0) + (part->base.reg == X86_NONE && !(X86_GENERAL & ~live));
}

guint spots_cheapest_near(const Scheme *scheme, guint index, const X86Part *part)
{
    const CodeFunction *function = scheme->function;
    const CodeBlock *block = CODE_BLOCK(function, CODE_INSN(function, index)->block);
    guint best = index, least = cost_before(scheme, index, part);
    for (gint direction = -1; direction <= 1; direction += 2) {
        for (guint i = index + (guint)direction;
             least && i >= block->first && i < block->first + block->count; i += (guint)direction) {
            if (CODE_INSN(function, direction < 0 ? i : i - 1)->is.flow == X86_CALLS ||
                ABS((gint)(i - index)) > FARTHEST_MOVE)
                break;
            if (cost_before(scheme, i, part) < least) {
                best = i;
                least = cost_before(scheme, i, part);
            }
        }
    }
    return best;
}

void spots_move_up(const Scheme *scheme, const CodeEdge *edge, Point *point)
{
    const CodeFunction *function = scheme->function;
    const CodeInsn *last = layout_last_insn(function, edge->from);
    const Step *step = PA_AT(point->steps, Step, 0);
    if (point->steps->len != 1 || step->kind != STEP_ENTER || !last || last->opaque ||
        last->is.flow != X86_GOES_ON || X86_GENERAL & ~point->live)
        return;
    const X86Part *part = &scheme->parts[step->region];
    guint index = (guint)(last - CODE_INSN(function, 0));
    if (part->exit != PA_EXIT_SUM || !part->base.slot || part_keeps_values(part))
        return;
    index = spots_cheapest_near(scheme, index, part);
    if (cost_before(scheme, index, part) || scheme->borders[index] >= 0)
        return;
    *point = spots_on_arrival(scheme, index, POINT_BEFORE, point->steps);
}
