#include "output/view.h"

#include "text/text.h"

G_GNUC_PRINTF(1, 2) static Label label_of(const char *format, ...)
{
    Label label;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

Figure view_seconds(const View *view, double seconds)
{
    return figure_seconds(view->steady ? NAN : seconds);
}

Figure view_share(const View *view, double seconds)
{
    return figure_percent(view->steady ? NAN : figure_ratio(seconds, view->model->seconds));
}

const char *view_method(const View *view, ModelMethod method)
{
    return view->steady ? "" : model_method_name(method);
}

void view_add_time(const View *view, Table *table, const char *title, double seconds)
{
    Figure share = view_share(view, seconds);
    table_add_figure(table, title, view_seconds(view, seconds));
    table_add_figure(table, "of run", share)->bar = share.value;
}

Label view_stake(const View *view, const Finding *finding)
{
    return label_of("%s of the run%s", view_share(view, finding->stake).text,
                    finding->loop->time.method == MODEL_MODELLED ? ", modelled" : "");
}

Label view_place(const ModelFile *file, guint line)
{
    const char *whole = file ? file->path : "",
               *include = file && file->outside ? strstr(whole, "/include/") : NULL;
    g_autofree char *tail = include ? g_strconcat("…", strrchr(whole, '/'), NULL) : NULL;
    g_autofree char *path = text_shorten(tail ? tail : whole, TEXT_NAME_LIMIT - 16);
    return file && line ? label_of("%s:%u", path, line) : label_of("%s", path);
}

Label view_loop_name(const ModelLoop *loop)
{
    const char *slash = strrchr(loop->file->path, '/');
    g_autofree char *file = text_shorten(slash ? slash + 1 : loop->file->path, TEXT_NAME_LIMIT);
    g_autofree char *function = text_shorten(loop->function, TEXT_NAME_LIMIT);
    return label_of("%s%s%s:%u", function, *function ? " " : "", file, loop->first_line);
}

Label view_context_name(const ModelContext *context)
{
    if (context->loop)
        return view_loop_name(context->loop);
    g_autofree char *name =
        text_shorten(context->function ? context->function->name : "whole run", 2 * TEXT_NAME_LIMIT);
    return label_of("%s", name);
}

const char *view_quote(const ModelFile *file, guint line)
{
    const char *text = model_line(file, line);
    return text ? text + strspn(text, " \t") : "";
}

Label view_mention(const View *view, const ModelFile *here, const ModelFile *file, guint line)
{
    if (view->steady && *view_quote(file, line)) {
        g_autofree char *quote = text_shorten(view_quote(file, line), TEXT_NAME_LIMIT);
        return label_of("`%s`", quote);
    }
    return file == here ? label_of("line %u", line) : view_place(file, line);
}

Label view_link_line(const View *view, const ModelFile *file, guint line)
{
    if (!file || !view->file_pages || !view->file_pages[file->index])
        return (Label){""};
    return label_of(line ? "file-%u.html#L%u" : "file-%u.html", file->index + 1, line);
}

Label view_link_loop(const View *view, const ModelLoop *loop)
{
    if (view->loop_pages && view->loop_pages[loop->id])
        return label_of("loop-%u.html", loop->id);
    return view_link_line(view, loop->file, loop->first_line);
}

Label view_link_context(const View *view, const ModelContext *context)
{
    if (context->loop)
        return view_link_loop(view, context->loop);
    return context->function ? view_link_line(view, context->function->file, context->function->line)
                             : (Label){""};
}

void view_add_loop(const View *view, Table *table, const char *title, const ModelLoop *loop)
{
    Cell *cell = table_add_code(table, title, loop ? view_place(loop->file, loop->first_line).text : NULL);
    if (loop)
        cell->link = table_keep(table, view_link_loop(view, loop).text);
}

static gint by_self(gconstpointer left, gconstpointer right)
{
    double a = fmax((*(const ModelFile *const *)left)->self, -1),
           b = fmax((*(const ModelFile *const *)right)->self, -1);
    return (a < b) - (a > b);
}

GPtrArray *view_files_by_time(const Model *model)
{
    GPtrArray *files = g_ptr_array_sized_new(model->files->len);
    g_ptr_array_extend(files, model->files, NULL, NULL);
    g_ptr_array_sort(files, by_self);
    return files;
}
