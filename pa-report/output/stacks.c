#include "output/stacks.h"

#include "output/sink.h"
#include "output/view.h"

static void push_frame(GString *stack, const char *name)
{
    gsize start = g_string_append(stack, stack->len ? ";" : "")->len;
    g_strdelimit(g_string_append(stack, name)->str + start, ";", ',');
}

static void print_stack(Sink *sink, const GString *stack, double seconds)
{
    if (seconds * 1e9 >= 0.5)
        g_string_append_printf(sink->text, "%s %lld\n", stack->str, llround(seconds * 1e9));
    sink_drain(sink);
}

static void print_children(Sink *sink, GString *stack, const ModelContext *context)
{
    gsize length = stack->len;
    for (guint i = 0; i < context->children->len; i++) {
        const ModelContext *child = context->children->pdata[i];
        push_frame(stack, view_context_name(child).text);
        print_stack(sink, stack, child->self);
        print_children(sink, stack, child);
        g_string_truncate(stack, length);
    }
}

/* Without measured functions, the root's own time is the time outside loops, whose places are known. */
static void print_root(Sink *sink, GString *stack, const Model *model)
{
    double rest = model->context->self;
    const char *name = model->functions->len ? "(outside measured code)" : "(outside loops)";
    for (guint i = 0; i < model->outside->len && model->functions->len == 0; i++) {
        const ModelPlace *place = PA_AT(model->outside, ModelPlace, i);
        push_frame(g_string_assign(stack, name), place->name);
        print_stack(sink, stack, place->seconds);
        rest -= place->seconds;
    }
    print_stack(sink, g_string_assign(stack, name), rest);
}

gboolean stacks_write(const Model *model, const char *directory, GError **error)
{
    Sink sink = sink_open(directory, "stacks.folded");
    g_autoptr(GString) stack = g_string_new(NULL);
    print_children(&sink, stack, model->context);
    print_root(&sink, stack, model);
    return sink_close(&sink, error);
}
