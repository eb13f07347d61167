#include "assembly/cfi.h"

#include <stdlib.h>

enum { DW_DEF_CFA_EXPRESSION = 0x0f, DW_EXPRESSION = 0x10, DW_VAL_EXPRESSION = 0x16 };

struct Cfi {
    guint first;
    guint *by_line;
    GArray *states;
    guint32 saved;
};

static const struct {
    const char *name;
    guint encoding;
} general[] = {{"rax", 0},  {"rdx", 2},  {"rcx", 1},  {"rbx", 3}, {"rsi", 6},  {"rdi", 7},
               {"rbp", 5},  {"rsp", 4},  {"r8", 8},   {"r9", 9},  {"r10", 10}, {"r11", 11},
               {"r12", 12}, {"r13", 13}, {"r14", 14}, {"r15", 15}};

/* Takes a number or a register's name. The line's newline ends the number. */
static gint next_number(TextSlice *rest)
{
    TextSlice token = text_next_token(rest);
    if (!token.length)
        return 0;
    for (gsize i = 0; i < G_N_ELEMENTS(general); i++)
        if (text_is(token, general[i].name))
            return (gint)i;
    if (text_is(token, "rip"))
        return 16;
    gboolean vector = text_starts(token, "xmm");
    g_autofree char *digits = g_strndup(token.start + (vector ? 3 : 0), token.length - (vector ? 3 : 0));
    gint value = (gint)strtol(digits, NULL, 0);
    return vector ? 17 + value : token.start[-1] == '-' ? -value : value;
}

static const char *directive_of(const TextLine *line, const char *arguments)
{
    g_autofree char *rule =
        g_strdup_printf("\t%.*s %s\n", (int)line->word.length, line->word.start, arguments);
    return g_intern_string(rule);
}

guint32 cfi_saved_in(const CfiState *state)
{
    guint32 saved = 0;
    for (gsize reg = 0; reg < G_N_ELEMENTS(general); reg++)
        saved |= state->rules[reg] ? 1U << general[reg].encoding : 0;
    return saved;
}

static void set_rule(Cfi *cfi, CfiState *state, gint reg, const char *rule)
{
    if (reg < 0 || reg >= CFI_REGISTERS)
        return;
    state->rules[reg] = rule;
    cfi->saved |= cfi_saved_in(state);
}

static void apply_escape(Cfi *cfi, CfiState *state, const TextLine *line)
{
    TextSlice rest = line->arguments;
    gint operation = next_number(&rest);
    const char *whole = directive_of(line, text_intern(line->arguments));
    if (operation == DW_DEF_CFA_EXPRESSION) {
        state->base = -1;
        state->expression = whole;
    } else if (operation == DW_EXPRESSION || operation == DW_VAL_EXPRESSION) {
        set_rule(cfi, state, next_number(&rest), whole);
    }
}

static void apply(Cfi *cfi, CfiState *state, const TextLine *line)
{
    TextSlice rest = line->arguments, word = line->word;
    gint first = next_number(&rest), second = next_number(&rest);
    char numbers[32];
    if (text_is(word, ".cfi_def_cfa_offset")) {
        state->offset = first;
    } else if (text_is(word, ".cfi_offset") || text_is(word, ".cfi_register")) {
        g_snprintf(numbers, sizeof numbers, "%d,%d", first, second);
        set_rule(cfi, state, first, directive_of(line, numbers));
    } else if (text_is(word, ".cfi_def_cfa") || text_is(word, ".cfi_def_cfa_register")) {
        state->base = first;
        state->offset = text_is(word, ".cfi_def_cfa") ? second : state->offset;
        state->expression = NULL;
    } else if (text_is(word, ".cfi_adjust_cfa_offset")) {
        state->offset += first;
    } else if (text_is(word, ".cfi_restore")) {
        set_rule(cfi, state, first, NULL);
    } else if (text_is(word, ".cfi_undefined") || text_is(word, ".cfi_same_value")) {
        g_snprintf(numbers, sizeof numbers, "%d", first);
        set_rule(cfi, state, first, directive_of(line, numbers));
    } else if (text_is(word, ".cfi_escape")) {
        apply_escape(cfi, state, line);
    } else if (text_is(word, ".cfi_startproc")) {
        *state = (CfiState){.base = CFI_RSP, .offset = 8};
    }
}

Cfi *cfi_new(const Text *text, const Body *body)
{
    Cfi *cfi = g_new0(Cfi, 1);
    cfi->first = body->first;
    cfi->by_line = g_new(guint, body->last - body->first + 1);
    cfi->states = g_array_new(FALSE, FALSE, sizeof(CfiState));
    g_autoptr(GArray) remembered = g_array_new(FALSE, FALSE, sizeof(guint));
    CfiState state = {.base = CFI_RSP, .offset = 8};
    g_array_append_val(cfi->states, state);
    guint now = 0;
    for (guint i = body->first; i <= body->last; i++) {
        const TextLine *line = TEXT_LINE(text, i);
        cfi->by_line[i - body->first] = now;
        if (line->kind != TEXT_CFI)
            continue;
        if (text_is(line->word, ".cfi_remember_state")) {
            g_array_append_val(remembered, now);
        } else if (text_is(line->word, ".cfi_restore_state") && remembered->len) {
            now = g_array_index(remembered, guint, remembered->len - 1);
            g_array_set_size(remembered, remembered->len - 1);
        } else {
            state = g_array_index(cfi->states, CfiState, now);
            apply(cfi, &state, line);
            now = cfi->states->len;
            g_array_append_val(cfi->states, state);
        }
    }
    return cfi;
}

void cfi_free(Cfi *cfi)
{
    g_array_unref(cfi->states);
    g_free(cfi->by_line);
    g_free(cfi);
}

const CfiState *cfi_at(const Cfi *cfi, guint line)
{
    return &g_array_index(cfi->states, CfiState, cfi->by_line[line - cfi->first]);
}

guint32 cfi_saved(const Cfi *cfi)
{
    return cfi->saved;
}

gboolean cfi_has_frame_pointer(const Cfi *cfi)
{
    for (guint i = 0; i < cfi->states->len; i++) {
        const CfiState *state = &g_array_index(cfi->states, CfiState, i);
        if (state->base == CFI_RBP || state->expression)
            return TRUE;
    }
    return FALSE;
}

void cfi_restate(GString *out, const CfiState *from, const CfiState *to)
{
    if (to->expression && to->expression != from->expression)
        g_string_append(out, to->expression);
    else if (!to->expression && (to->base != from->base || to->offset != from->offset))
        g_string_append_printf(out, "\t.cfi_def_cfa %d,%d\n", to->base, to->offset);
    for (gint reg = 0; reg < CFI_REGISTERS; reg++) {
        if (to->rules[reg] == from->rules[reg])
            continue;
        if (to->rules[reg])
            g_string_append(out, to->rules[reg]);
        else
            g_string_append_printf(out, "\t.cfi_restore %d\n", reg);
    }
}
