#include "patch/jumps.h"

#include <string.h>

/* The operand of an indirect jump, as another instruction would name it; NULL for a direct jump. */
static char *operand_of(const CodeFunction *function, const CodeInsn *jump)
{
    const TextLine *line = TEXT_LINE(function->layout->text, jump->last_line);
    TextSlice operand = line->arguments;
    if (!text_starts(line->word, "jmp"))
        text_next_token(&operand); /* the mnemonic, after a prefix */
    g_autofree char *text = g_strstrip(g_strndup(operand.start, operand.length));
    return strcmp(jump->is.operands, "rel") == 0 ? NULL : g_strdup(text + (text[0] == '*'));
}

void jumps_write_tail(const CodeFunction *function, GString *code, const CodeInsn *jump)
{
    g_autofree char *operand = operand_of(function, jump);
    probe_tail(code, operand, function->layout->text->intel);
}

/* The label in a row of an edge's jump table, if the row leads along that edge; else nothing. */
static TextSlice table_entry(const CodeFunction *function, const CodeEdge *edge, guint line)
{
    TextSlice rest = TEXT_LINE(function->layout->text, line)->arguments;
    TextSlice name = text_next_token(&rest);
    if (layout_block_at(function, (guint)labels_find(function->layout->labels, name)) != (gint)edge->to)
        name.length = 0;
    return name;
}

void jumps_write_pick(const CodeFunction *function, const X86Point *at, const CodeEdge *edge,
                      const char *detour)
{
    const Text *text = function->layout->text;
    const CodeInsn *jump = layout_last_insn(function, edge->from);
    g_autofree char *operand = operand_of(function, jump);
    g_autoptr(GHashTable) picked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint line = edge->table + 1, end = labels_table_end(text, edge->table); line < end; line++) {
        TextSlice name = table_entry(function, edge, line);
        char *label = g_strndup(name.start, name.length);
        if (g_hash_table_add(picked, label) && name.length)
            probe_pick(at, operand, jump->is.reads, text->intel, label, detour);
    }
}

TextSlice jumps_redirect(Edits *edits, const CodeFunction *function, const CodeEdge *edge, const char *label)
{
    const CodeLayout *layout = function->layout;
    guint line = layout_last_insn(function, edge->from)->last_line;
    TextSlice target = TEXT_LINE(layout->text, line)->arguments;
    if (edge->kind == CODE_EDGE_JUMPS) {
        edits_replace(edits, line, target, label);
        return target;
    }
    for (guint entry = edge->table + 1, end = labels_table_end(layout->text, edge->table); entry < end;
         entry++) {
        TextSlice name = table_entry(function, edge, entry);
        if (name.length && edge->kind == CODE_EDGE_TABLE)
            edits_replace(edits, entry, name, label);
        target = name.length ? name : target;
    }
    return target;
}
