/* A compiler's assembly text as a list of lines, each with its kind and section. */
#ifndef PA_ASSEMBLY_TEXT_H
#define PA_ASSEMBLY_TEXT_H

#include <glib.h>

/* A piece of the text; not terminated. */
typedef struct {
    const char *start;
    gsize length;
} TextSlice;

typedef enum {
    TEXT_NOTHING, /* blank, a comment, or a directive that does not matter here */
    TEXT_LABEL,
    TEXT_INSTRUCTION,
    TEXT_INLINE, /* all the lines of one asm statement */
    TEXT_DATA,
    TEXT_ALIGN,
    TEXT_SECTION,
    TEXT_CFI,
    TEXT_SYMBOL, /* .type, .size, .set, .weak */
} TextKind;

typedef enum { TEXT_IN_PROGRAM, TEXT_IN_DEBUG, TEXT_IN_EXCEPTIONS } TextUse;

typedef struct {
    TextSlice whole;     /* with its newline */
    TextSlice word;      /* the label, directive or mnemonic */
    TextSlice arguments; /* the rest, without a comment */
    const char *section; /* interned; for a TEXT_SECTION, the one that it leaves */
    TextKind kind;
    TextUse use;
} TextLine;

typedef struct {
    GMappedFile *file;
    GArray *lines; /* TextLine */
    GArray *locs;  /* Loc, of locs.h */
    gboolean intel;
} Text;

#define TEXT_LINE(text, index) (&g_array_index((text)->lines, TextLine, index))

Text *text_read(const char *path, GError **error);
void text_free(Text *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Text, text_free)

gboolean text_is(TextSlice slice, const char *word);
gboolean text_starts(TextSlice slice, const char *prefix);
gboolean text_has(TextSlice slice, const char *word);
const char *text_intern(TextSlice slice);

/* Takes the next symbol, register or number from the front of `rest`. Its length is 0 at the end. */
TextSlice text_next_token(TextSlice *rest);

/* For hash tables whose keys are pointers to TextSlice. */
guint text_hash(gconstpointer slice);
gboolean text_equal(gconstpointer one, gconstpointer other);

#endif
