/* What the decoder says of registers and flags decides which of them a probe may destroy. */
#include "x86/insn.h"
#include "format/map.h"
#include "tests/harness/unit.h"

#define DECODE(bytes) decode((const guint8 *)(bytes), sizeof(bytes) - 1)
#define RAX X86_BIT(X86_RAX)
#define RCX X86_BIT(X86_RCX)

static X86Insn decode(const guint8 *bytes, gsize size)
{
    g_autoptr(X86Decoder) decoder = insn_decoder_new();
    X86Insn insn;
    CU_ASSERT_EQUAL(insn_decode(decoder, bytes, size, &insn), size);
    return insn;
}

static void only_a_whole_and_certain_write_kills(void)
{
    CU_ASSERT_EQUAL(DECODE("\x89\xc8").kills, RAX);                              /* mov eax,ecx */
    CU_ASSERT_EQUAL(DECODE("\x88\xc8").kills, 0);                                /* mov al,cl */
    CU_ASSERT_EQUAL(DECODE("\x48\x0f\x44\xc1").kills, 0);                        /* cmovz rax,rcx */
    CU_ASSERT_EQUAL(DECODE("\x48\x0f\xbc\xc1").kills & X86_GENERAL, 0);          /* bsf rax,rcx */
    CU_ASSERT_EQUAL(DECODE("\x31\xc0").reads, 0);                                /* xor eax,eax */
    CU_ASSERT_EQUAL(DECODE("\x48\xf7\xf1").reads, RAX | RCX | X86_BIT(X86_RDX)); /* div rcx */
    CU_ASSERT_EQUAL(DECODE("\x0f\x1f\x04\x00").reads, 0);                        /* nop [rax+rax] */
}

static void flags_survive_what_leaves_them_alone(void)
{
    CU_ASSERT_EQUAL(DECODE("\x48\x39\xc8").kills, X86_FLAGS);                          /* cmp rax,rcx */
    CU_ASSERT_EQUAL(DECODE("\x48\xff\xc0").kills & X86_FLAGS, X86_BIT(X86_STATUS));    /* inc rax */
    CU_ASSERT_EQUAL(DECODE("\x48\xd3\xe0").kills & X86_FLAGS, 0);                      /* shl rax,cl */
    CU_ASSERT_EQUAL(DECODE("\x48\xc1\xe0\x03").kills & X86_FLAGS, X86_FLAGS);          /* shl rax,3 */
    CU_ASSERT_EQUAL(DECODE("\x48\x0f\xa3\xc8").kills & X86_FLAGS, X86_BIT(X86_CARRY)); /* bt rax,rcx */
    CU_ASSERT_EQUAL(DECODE("\xf3\xa6").kills & X86_FLAGS, 0);                          /* repe cmpsb */
    CU_ASSERT_EQUAL(DECODE("\x48\x11\xc8").reads & X86_FLAGS, X86_BIT(X86_CARRY));     /* adc rax,rcx */
}

static void sums_are_read_unless_the_linker_completes_them(void)
{
    X86Sum sum = DECODE("\x48\x83\xe8\x80").sum; /* sub rax,-128 */
    CU_ASSERT(sum.target == X86_RAX && sum.source == X86_RAX && sum.constant == 128 && sum.bits == 64);
    sum = DECODE("\x8d\x44\x8a\xfc").sum; /* lea eax,[rdx+rcx*4-4] */
    CU_ASSERT(sum.source == X86_RDX && sum.other == X86_RCX && sum.scale == 4 && sum.constant == -4 &&
              sum.bits == 32);
    CU_ASSERT_EQUAL(DECODE("\xb8\x00\x00\x00\x00").sum.target, X86_NONE); /* mov eax,symbol */
}

static void vector_code_is_told_from_scalar(void)
{
    X86Insn packed = DECODE("\xc5\xf5\x5e\x00"); /* vdivpd ymm0,ymm1,[rax] */
    CU_ASSERT_EQUAL(packed.flags, PA_INSN_VECTOR | PA_INSN_DIVIDE | PA_INSN_LOAD);
    CU_ASSERT(packed.vector_bits == 256 && packed.element_bits == 64 && packed.computes);
    CU_ASSERT_STRING_EQUAL(packed.operands, "ymm,ymm,m256");
    CU_ASSERT_EQUAL(DECODE("\xf2\x0f\x58\xc1").vector_bits, 0);       /* addsd xmm0,xmm1 */
    CU_ASSERT_EQUAL(DECODE("\x0f\x28\xc1").vector_bits, 0);           /* movaps xmm0,xmm1 */
    CU_ASSERT_EQUAL(DECODE("\x66\x0f\x38\x3d\xc1").vector_bits, 128); /* pmaxsd xmm0,xmm1 */
}

UNIT_TESTS(UNIT_TEST(only_a_whole_and_certain_write_kills), UNIT_TEST(flags_survive_what_leaves_them_alone),
           UNIT_TEST(sums_are_read_unless_the_linker_completes_them),
           UNIT_TEST(vector_code_is_told_from_scalar));
