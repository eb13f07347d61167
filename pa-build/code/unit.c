#include "code/unit.h"

#include "code/blocks.h"
#include "code/decode.h"

static CodeFunction *new_function(const CodeUnit *unit, const Body *body)
{
    CodeFunction *function = g_new0(CodeFunction, 1);
    function->symbol = body->symbol;
    function->insns = g_array_new(FALSE, FALSE, sizeof(CodeInsn));
    function->blocks = g_array_new(FALSE, FALSE, sizeof(CodeBlock));
    function->layout = g_new(CodeLayout, 1);
    *function->layout = (CodeLayout){.text = unit->text,
                                     .labels = unit->labels,
                                     .body = body,
                                     .cfi = cfi_new(unit->text, body),
                                     .edges = g_array_new(FALSE, FALSE, sizeof(CodeEdge))};
    if (!body->fragments->len)
        function->refusal = "it has no .cfi directives, so its stack frame is not known";
    else if (body->scattered)
        function->refusal = "-fsplit-machine-functions or -fbasic-block-sections has cut it up";
    return function;
}

static void free_function(gpointer data)
{
    CodeFunction *function = data;
    g_array_unref(function->insns);
    g_array_unref(function->blocks);
    graph_free(function->graph);
    dominators_free(function->dominators);
    loops_free(function->loops);
    layout_free(function->layout);
    g_free(function);
}

CodeUnit *code_unit_read(const char *path, GError **error)
{
    Text *text = text_read(path, error);
    if (!text)
        return NULL;
    CodeUnit *unit = g_new0(CodeUnit, 1);
    unit->text = text;
    unit->bodies = bodies_find(text);
    unit->labels = labels_new(text, unit->bodies);
    unit->functions = g_ptr_array_new_with_free_func(free_function);
    return unit;
}

void code_unit_free(CodeUnit *unit)
{
    g_ptr_array_unref(unit->functions);
    g_clear_pointer(&unit->scopes, g_ptr_array_unref);
    labels_free(unit->labels);
    g_array_unref(unit->bodies);
    text_free(unit->text);
    g_free(unit);
}

static const ObjectScope *outermost_scope(const CodeFunction *function)
{
    const ObjectScope *scope = function->insns->len ? CODE_INSN(function, 0)->place.scope : NULL;
    while (scope && scope->call.scope)
        scope = scope->call.scope;
    return scope;
}

void code_unit_analyse(CodeUnit *unit, const ObjectImage *trial, Paths *paths, const Outline *outline)
{
    for (guint i = 0; i < unit->bodies->len; i++)
        g_ptr_array_add(unit->functions, new_function(unit, PA_AT(unit->bodies, Body, i)));
    unit->scopes = decode_functions(unit->functions, unit->text, trial, paths);
    g_autoptr(DeadEnds) ends = callees_find(unit->functions, outline);
    for (guint i = 0; i < unit->functions->len; i++) {
        CodeFunction *function = unit->functions->pdata[i];
        function->scope = outermost_scope(function);
        blocks_build(function, ends);
    }
}
