#include "input/profile.h"

#include <stdlib.h>
#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

Profile *profile_new(void)
{
    Profile *profile = g_new(Profile, 1);
    record_init(&profile_type, profile);
    return profile;
}

void profile_free(Profile *profile)
{
    if (profile)
        record_clear(&profile_type, profile);
    g_free(profile);
}

/* The elements are zeroed first, since `from` may have a clear function. */
static void move_elements(GArray *to, GArray *from)
{
    if (from->len == 0)
        return;
    g_array_append_vals(to, from->data, from->len);
    memset(from->data, 0, (gsize)from->len * g_array_get_element_size(from));
    g_array_set_size(from, 0);
}

static const char *later_text(const char *a, const char *b)
{
    return strcmp(a, b) >= 0 ? a : b;
}

void profile_take(Profile *profile, Profile *other)
{
    profile->release = later_text(profile->release, other->release);
    profile->revision = later_text(profile->revision, other->revision);
    profile->basis = MAX(profile->basis, other->basis);
    profile->from_trace = profile->from_trace || other->from_trace;
    profile->date = MAX(profile->date, other->date);
    for (guint i = 0; i < profile_type.field_count; i++) {
        const RecordField *field = &profile_type.fields[i];
        if (field->kind == RECORD_LIST)
            move_elements(RECORD_VALUE(GArray *, profile, field), RECORD_VALUE(GArray *, other, field));
    }
}

void profile_take_maps(Profile *profile, GPtrArray *maps)
{
    for (guint i = 0; i < maps->len; i++) {
        g_array_append_vals(profile->maps, maps->pdata[i], 1);
        memset(maps->pdata[i], 0, sizeof(PaMap));
    }
    g_ptr_array_set_size(maps, 0);
}

void profile_take_runs(Profile *profile, PaRuns *runs)
{
    move_elements(profile->builds, runs->builds);
    move_elements(profile->processes, runs->processes);
}

void profile_add_note(Profile *profile, const char *subject, const char *reason)
{
    PaNote note = {g_intern_string(subject), g_intern_string(reason)};
    g_array_append_val(profile->notes, note);
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
    return strcmp(((const ProfileLine *)a)->text, ((const ProfileLine *)b)->text);
}

static int compare_notes(gconstpointer left, gconstpointer right)
{
    const PaNote *a = left, *b = right;
    int order = strcmp(a->subject, b->subject);
    return order ? order : strcmp(a->reason, b->reason);
}

static int compare_tables(gconstpointer left, gconstpointer right)
{
    const ProfileTable *a = left, *b = right;
    int order = COMPARE(b->forced, a->forced);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : COMPARE(a->lines->len, b->lines->len);
    for (guint i = 0; !order && i < a->lines->len; i++)
        order = compare_lines(PA_AT(a->lines, ProfileLine, i), PA_AT(b->lines, ProfileLine, i));
    return order;
}

static int compare_sources(gconstpointer left, gconstpointer right)
{
    const ProfileSource *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : strcmp(a->hash, b->hash);
}

static int compare_maps(gconstpointer left, gconstpointer right)
{
    const PaMap *a = left, *b = right;
    int order = strcmp(a->source, b->source);
    order = order ? order : strcmp(a->output, b->output);
    return order ? order : COMPARE(a->id, b->id);
}

static int compare_builds(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const PaBuild *)a)->id, ((const PaBuild *)b)->id);
}

/* No host starts two processes with one pid in one nanosecond, so equal ones are the same. */
static int compare_processes(gconstpointer left, gconstpointer right)
{
    const PaProcess *a = left, *b = right;
    int order = COMPARE(a->start, b->start);
    order = order ? order : g_strcmp0(a->host, b->host);
    order = order ? order : COMPARE(a->pid, b->pid);
    return order ? order : g_strcmp0(a->program, b->program);
}

/* A Join leaves the best of two equal records in the first. The second is then cleared. */
typedef void Join(void *kept, void *twin);

static void swap_records(void *a, void *b, gsize size)
{
    g_autofree void *held = g_memdup2(a, size);
    memcpy(a, b, size);
    memcpy(b, held, size);
}

static void join_sources(void *kept, void *twin)
{
    if (((ProfileSource *)twin)->state > ((ProfileSource *)kept)->state)
        swap_records(kept, twin, sizeof(ProfileSource));
}

/* Each may lack the instructions of functions that ran only where the other was made. */
static void join_maps(void *kept, void *twin)
{
    PaMap *a = kept, *b = twin;
    if (a->functions->len != b->functions->len || a->parts->len != b->parts->len ||
        a->loops->len != b->loops->len || a->files->len != b->files->len)
        return;
    for (guint i = 0; i < a->functions->len; i++) {
        PaFunction *ours = PA_AT(a->functions, PaFunction, i), *theirs = PA_AT(b->functions, PaFunction, i);
        if (ours->instructions->len == 0 && ours->first_part == theirs->first_part &&
            ours->part_count == theirs->part_count)
            swap_records(ours, theirs, sizeof(PaFunction));
    }
    a->table_text = later_text(a->table_text, b->table_text);
}

/* One may have been read while the process still ran. */
static void join_processes(void *kept, void *twin)
{
    PaProcess *a = kept, *b = twin;
    guint repeat = MAX(a->repeat, b->repeat);
    if (b->ns > a->ns || (b->ns == a->ns && !b->cut_short))
        swap_records(a, b, sizeof(PaProcess));
    a->repeat = repeat;
}

/* `type` may be NULL for records without lists. */
static void settle_list(GArray *list, const RecordType *type, GCompareFunc compare, Join *join)
{
    gsize size = g_array_get_element_size(list);
    guint kept = 0;
    g_array_sort(list, compare);
    for (guint i = 0; i < list->len; i++) {
        char *next = list->data + i * size;
        if (kept == 0 || compare(list->data + (kept - 1) * size, next) != 0) {
            memmove(list->data + kept++ * size, next, size);
            continue;
        }
        if (join)
            join(list->data + (kept - 1) * size, next);
        if (type)
            record_clear(type, next);
    }
    g_array_set_size(list, kept);
}

void profile_settle(Profile *profile)
{
    settle_list(profile->roots, NULL, compare_lines, NULL);
    settle_list(profile->notes, NULL, compare_notes, NULL);
    settle_list(profile->tables, &profile_table_type, compare_tables, NULL);
    settle_list(profile->sources, &profile_source_type, compare_sources, join_sources);
    settle_list(profile->maps, &map_type, compare_maps, join_maps);
    settle_list(profile->builds, &profile_build_type, compare_builds, NULL);
    settle_list(profile->processes, &profile_process_type, compare_processes, join_processes);
}

ProfileSource *profile_find_source(const Profile *profile, const PaFile *file)
{
    ProfileSource key = {.path = file->path, .hash = file->hash};
    if (profile->sources->len == 0)
        return NULL;
    return bsearch(&key, profile->sources->data, profile->sources->len, sizeof key, compare_sources);
}
