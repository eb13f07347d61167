/* The facts about one machine instruction that the analyses need. */
#ifndef PA_X86_INSN_H
#define PA_X86_INSN_H

#include <glib.h>

/* General registers go by their number in the encoding. A set has a bit for each, one for the carry
 * flag, which some instructions leave alone, and one for the other arithmetic flags. */
typedef guint32 X86Set;
enum {
    X86_RAX,
    X86_RCX,
    X86_RDX,
    X86_RBX,
    X86_RSP,
    X86_RBP,
    X86_RSI,
    X86_RDI,
    X86_R8,
    X86_R9,
    X86_R10,
    X86_R11
};
enum { X86_NONE = -1, X86_REGISTERS = 16, X86_CARRY = 16, X86_STATUS = 17, X86_RIP = 18, X86_VECTOR = 19 };
#define X86_BIT(reg) ((X86Set)1 << (reg))
#define X86_BIT_OF(reg) ((reg) == X86_NONE ? 0 : X86_BIT(reg))
#define X86_GENERAL (X86_BIT(X86_REGISTERS) - 1)
#define X86_FLAGS (X86_BIT(X86_CARRY) | X86_BIT(X86_STATUS))
#define X86_ALL (X86_GENERAL | X86_FLAGS)
#define X86_CALLER_SAVED ((X86Set)0x0fc7) /* rax, rcx, rdx, rsi, rdi, r8 to r11 */

typedef enum {
    X86_GOES_ON,
    X86_JUMPS,
    X86_BRANCHES, /* jumps or goes on */
    X86_JUMPS_INDIRECTLY,
    X86_CALLS,
    X86_RETURNS,
    X86_STOPS, /* ud2, hlt */
} X86Flow;

/* base + index * scale + displacement. A displacement that the linker fills in reads as 0. */
typedef struct {
    gint8 base, index; /* X86_NONE, a general register, X86_RIP, or the X86_VECTOR of a gather */
    guint8 scale;
    guint8 size; /* bytes accessed; 0 for lea, or if there is no memory operand */
    gint32 displacement;
} X86Address;

/* target = source + other * scale + constant, in `bits` bits: a move, add, sub, inc, dec, lea or a
 * small shift. With neither register it loads a constant. Above `bits`, the target is not described. */
typedef struct {
    gint8 target; /* X86_NONE if the instruction is no such sum */
    gint8 source, other;
    gint8 scale;
    guint8 bits;
    gint64 constant;
} X86Sum;

typedef struct {
    const char *mnemonic, *operands; /* as in PaInstruction */
    guint flags;                     /* PaInsnFlag */
    X86Flow flow;
    X86Set reads;
    X86Set writes;       /* may change */
    X86Set kills;        /* surely replaces, whole */
    guint16 vector_bits; /* of its widest vector operand if it has PA_INSN_VECTOR, else 0 */
    guint8 element_bits; /* of one element in a vector register; 0 if it has none or does not tell */
    gboolean computes; /* arithmetic or logic on vector registers, as opposed to a move, shuffle or zeroing */
    gboolean compares; /* cmp, test and the like: sets only the flags */
    gboolean idle;     /* a nop or endbr64 */
    gboolean masked;   /* by an AVX-512 write mask */
    X86Address address;
    X86Sum sum;
} X86Insn;

typedef struct X86Decoder X86Decoder;

X86Decoder *insn_decoder_new(void);
void insn_decoder_free(X86Decoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(X86Decoder, insn_decoder_free)

/* Decodes the instruction at the front of `bytes`. Returns its length, or 0 if it is none. */
guint insn_decode(X86Decoder *decoder, const guint8 *bytes, gsize size, X86Insn *insn);

#endif
