#include "code/layout.h"

const CodeInsn *layout_last_insn(const CodeFunction *function, guint block)
{
    const CodeBlock *found = CODE_BLOCK(function, block);
    return found->count ? CODE_INSN(function, found->first + found->count - 1) : NULL;
}

gint layout_target(const CodeFunction *function, const CodeInsn *insn)
{
    const CodeLayout *layout = function->layout;
    TextSlice operand = labels_operand(TEXT_LINE(layout->text, insn->last_line));
    return operand.length ? labels_find(layout->labels, operand) : -1;
}

gint layout_block_at(const CodeFunction *function, guint label)
{
    const CodeLayout *layout = function->layout;
    guint low = 0, high = function->insns->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (CODE_INSN(function, middle)->line < label)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = 0; i < layout->body->fragments->len; i++) {
        const BodyFragment *fragment = PA_AT(layout->body->fragments, BodyFragment, i);
        if (label < fragment->first || label > fragment->last ||
            TEXT_LINE(layout->text, label)->section != fragment->section)
            continue;
        gboolean has_code = low < function->insns->len && CODE_INSN(function, low)->fragment == i;
        return has_code ? (gint)CODE_INSN(function, low)->block : layout->sink;
    }
    return -1;
}

guint layout_line_after(const CodeFunction *function, const CodeInsn *insn)
{
    const CodeLayout *layout = function->layout;
    const BodyFragment *fragment = PA_AT(layout->body->fragments, BodyFragment, insn ? insn->fragment : 0);
    guint after = (insn ? insn->last_line : fragment->first) + 1;
    for (guint i = after; i < fragment->last; i++) {
        const TextLine *line = TEXT_LINE(layout->text, i);
        if (line->kind == TEXT_SECTION || bodies_is_code(fragment, line) ||
            layout->labels->uses[i] & LABEL_TARGET)
            break;
        if (line->kind == TEXT_CFI)
            after = i + 1;
    }
    return after;
}

gboolean layout_is_frameless(const CodeFunction *function, guint line)
{
    const CfiState *state = cfi_at(function->layout->cfi, line);
    return state->base == CFI_RSP && state->offset == 8;
}

void layout_free(CodeLayout *layout)
{
    cfi_free(layout->cfi);
    g_array_unref(layout->edges);
    g_free(layout->first_edge);
    g_free(layout->written);
    g_free(layout->named);
    g_free(layout->calls);
    g_free(layout);
}
