#include "origin/keys.h"

GArray *keys_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(guint64));
}

void keys_add(GArray *keys, guint64 key)
{
    g_array_append_val(keys, key);
}

static gint compare_keys(gconstpointer left, gconstpointer right)
{
    guint64 a = *(const guint64 *)left, b = *(const guint64 *)right;
    return (a > b) - (a < b);
}

void keys_sort(GArray *keys)
{
    g_array_sort(keys, compare_keys);
}

static guint count_below(const GArray *keys, guint64 key, gboolean or_equal)
{
    guint low = 0, high = keys->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        guint64 found = g_array_index(keys, guint64, middle);
        if (found < key || (or_equal && found == key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

guint keys_count(const GArray *keys, guint64 key)
{
    return count_below(keys, key, TRUE) - count_below(keys, key, FALSE);
}

gboolean keys_meet(const GArray *a, const GArray *b)
{
    for (guint i = 0; i < a->len; i++)
        if (keys_count(b, g_array_index(a, guint64, i)))
            return TRUE;
    return FALSE;
}

guint keys_repeats(const GArray *keys)
{
    guint divisor = 0;
    for (guint i = 0; i < keys->len;) {
        guint count = keys_count(keys, g_array_index(keys, guint64, i));
        i += count;
        while (count) {
            guint rest = divisor % count;
            divisor = count;
            count = rest;
        }
    }
    return divisor;
}
