#include "code/decode.h"

#include "assembly/edits.h"

#define MARKER ".pa."

typedef struct {
    const Text *text;
    const ObjectImage *image;
    X86Decoder *decoder;
    guint64 *addresses; /* by line; 0 for one with no marker */
} Trial;

/* Code has a marker, and so has each line at which code can end. */
static gboolean has_marker(const BodyFragment *fragment, const Text *text, guint index)
{
    const TextLine *line = TEXT_LINE(text, index);
    return index == fragment->last || bodies_is_code(fragment, line) ||
           (line->kind == TEXT_SECTION && line->section == fragment->section);
}

static void label_fragment(Edits *edits, const Text *text, const BodyFragment *fragment)
{
    for (guint i = fragment->first; i <= fragment->last; i++) {
        char marker[32];
        if (!has_marker(fragment, text, i))
            continue;
        g_snprintf(marker, sizeof marker, MARKER "%u:\n", i);
        edits_insert(edits, i, marker);
    }
}

GString *decode_label_text(const Text *text, const GArray *bodies)
{
    g_autoptr(Edits) edits = edits_new(text);
    for (guint b = 0; b < bodies->len; b++) {
        const GArray *fragments = g_array_index(bodies, Body, b).fragments;
        for (guint f = 0; f < fragments->len; f++)
            label_fragment(edits, text, PA_AT(fragments, BodyFragment, f));
    }
    /* The locations of variables take the assembler long, and say nothing that is needed here. */
    for (guint i = 0; i < text->lines->len; i++) {
        const TextLine *line = TEXT_LINE(text, i);
        if (line->kind == TEXT_DATA && line->use == TEXT_IN_DEBUG &&
            g_str_has_prefix(line->section, ".debug_loc"))
            edits_replace(edits, i, line->whole, "");
    }
    return edits_apply(edits);
}

static guint next_marker(const Trial *trial, const BodyFragment *fragment, guint line)
{
    do
        line++;
    while (line < fragment->last && !trial->addresses[line]);
    return line;
}

/* Sums up bytes that the compiler did not write as one instruction. They may use any general register. */
static void decode_opaque(const Trial *trial, const guint8 *bytes, CodeInsn *insn)
{
    X86Insn part;
    insn_decode(trial->decoder, NULL, 0, &insn->is);
    insn->opaque = TRUE;
    insn->is.mnemonic = g_intern_static_string("asm");
    insn->is.operands = g_intern_static_string("");
    insn->is.reads = X86_GENERAL;
    for (guint at = 0, length = 0; at < insn->length; at += length) {
        length = insn_decode(trial->decoder, bytes + at, insn->length - at, &part);
        if (!length) {
            insn->is.reads = insn->is.writes = X86_ALL;
            insn->is.flow = X86_CALLS;
            return;
        }
        if (length == insn->length) {
            insn->is.mnemonic = part.mnemonic;
            insn->is.operands = part.operands;
        }
        insn->is.reads |= part.reads;
        insn->is.writes |= part.writes;
        insn->is.flags |= part.flags & ~(guint)(PA_INSN_BRANCH | PA_INSN_VECTOR);
        if (part.flow == X86_CALLS)
            insn->is.flow = X86_CALLS;
    }
}

/* Decodes what starts at a line. Prefixes on lines of their own, as in a TLS call, join the instruction. */
static CodeInsn decode_line(const Trial *trial, const BodyFragment *fragment, guint line)
{
    CodeInsn insn = {.line = line, .last_line = line};
    guint64 start = trial->addresses[line];
    guint next = next_marker(trial, fragment, line);
    gsize size = 0;
    const guint8 *bytes = image_bytes(trial->image, start, &size);
    guint own = (guint)MIN(trial->addresses[next] - start, size), last = line;
    if (own && TEXT_LINE(trial->text, line)->kind != TEXT_INLINE)
        insn.length = insn_decode(trial->decoder, bytes, size, &insn.is);
    while (trial->addresses[next] < start + insn.length && next < fragment->last) {
        last = next;
        next = next_marker(trial, fragment, next);
    }
    if (insn.length && trial->addresses[next] == start + insn.length) {
        insn.last_line = last;
    } else {
        insn.length = own;
        decode_opaque(trial, bytes, &insn);
    }
    return insn;
}

static const char *decode_fragment(const Trial *trial, CodeFunction *function, guint index)
{
    const BodyFragment *fragment = PA_AT(function->layout->body->fragments, BodyFragment, index);
    guint64 previous = 0;
    for (guint i = fragment->first; i <= fragment->last; i++) {
        if (!has_marker(fragment, trial->text, i))
            continue;
        if (!trial->addresses[i] || (previous && trial->addresses[i] - previous > G_MAXINT32))
            return "inline assembly changes its section";
        previous = trial->addresses[i];
    }
    for (guint i = fragment->first; i < fragment->last; i++) {
        const TextLine *line = TEXT_LINE(trial->text, i);
        if (!bodies_is_code(fragment, line) || line->kind == TEXT_ALIGN)
            continue;
        CodeInsn insn = decode_line(trial, fragment, i);
        insn.fragment = index;
        if (insn.length || text_has(line->arguments, ".L"))
            g_array_append_val(function->insns, insn);
        i = insn.last_line;
    }
    return NULL;
}

GPtrArray *decode_functions(GPtrArray *functions, const Text *text, const ObjectImage *trial, Paths *paths)
{
    g_autoptr(X86Decoder) decoder = insn_decoder_new();
    g_autofree guint64 *addresses = g_new0(guint64, text->lines->len + 1);
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(ObjectQuery));
    image_find_numbered(trial, MARKER, addresses, text->lines->len);
    for (guint f = 0; f < functions->len; f++) {
        CodeFunction *function = functions->pdata[f];
        for (guint i = 0; i < function->layout->body->fragments->len && !function->refusal; i++)
            function->refusal = decode_fragment(&(Trial){text, trial, decoder, addresses}, function, i);
        for (guint i = 0; i < function->insns->len; i++) {
            ObjectQuery query = {addresses[CODE_INSN(function, i)->line], &CODE_INSN(function, i)->place};
            g_array_append_val(queries, query);
        }
    }
    return origins_find(trial, paths, queries);
}
