/* The debug metadata at the end of LLVM's textual IR. A node is parsed only when it is asked for. */
#ifndef PA_OUTLINE_LLVM_METADATA_H
#define PA_OUTLINE_LLVM_METADATA_H

#include "outline/outline.h"
#include "outline/span.h"

typedef struct LlvmMetadata LlvmMetadata;

/* `text` is the whole module, and must outlive the result. */
LlvmMetadata *llvm_metadata_new(Span text, Paths *paths);
void llvm_metadata_free(LlvmMetadata *metadata);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LlvmMetadata, llvm_metadata_free)

/* Whether flang wrote it. */
gboolean llvm_metadata_is_fortran(const LlvmMetadata *metadata);

/* Where a DILocation or a DISubprogram stands. The file is NULL for any other node, and for line 0. */
OutlinePlace llvm_metadata_place(LlvmMetadata *metadata, guint node);

/* The start and end that an !llvm.loop node names. Either may have no file. */
void llvm_metadata_loop(LlvmMetadata *metadata, guint node, OutlinePlace *start, OutlinePlace *end);

/* Takes a name or string off the front, with its quotes and escapes undone. The caller frees it. */
char *llvm_metadata_take_name(Span *text);

#endif
