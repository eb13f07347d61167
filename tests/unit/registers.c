/* Liveness and induction, judged by the processor: random functions are analysed, changed as the analysis
 * allows, and run. */
#include "assembly/edits.h"
#include "code/decode.h"
#include "code/induction.h"
#include "code/liveness.h"
#include "code/unit.h"
#include "object/image.h"
#include "tests/harness/unit.h"
#include "x86/emit.h"
#include "x86/scratch.h"

#include <dlfcn.h>
#include <glib/gstdio.h>
#include <string.h>

enum { FUNCTIONS = 300, BLOCKS = 5, RUNS = 6, SEED = 7 };

/* The memory of the random functions, which they call `own`. */
typedef struct {
    guint64 trips, inner_trips, junk, stored;
    guint64 start[X86_REGISTERS];
    guint64 earlier[X86_REGISTERS], latest[X86_REGISTERS]; /* at the last two passes of the header */
} Memory;

#define OWN(field, reg) (offsetof(Memory, field) + sizeof(guint64) * (gsize)(reg))

static const gint used[] = {X86_RAX, X86_RCX, X86_RDX, X86_RBX, X86_RSI,
                            X86_RDI, X86_R8,  X86_R9,  X86_R10, X86_R11};

/* A and B stand for registers, in lower case for their halves, and N for a number. No flag that an
 * instruction leaves undefined is ever read. */
static const char *const forms[] = {
    "addq $N,A",  "addq $N,A",          "subq $N,A",   "addl $N,a",    "subl $N,a",   "incq A",
    "decl a",     "movq B,A",           "movl b,a",    "leaq N(B),A",  "leal N(B),a", "leaq N(A,B,4),A",
    "movl $N,a",  "movslq b,A",         "addq B,A",    "subl b,a",     "xorl a,a",    "adcq B,A",
    "sbbq A,A",   "cmpq B,A",           "testl a,b",   "cmovzq B,A",   "cmovcl b,a",  "shlq $3,A",
    "shrq %cl,A", "rolq $1,A",          "rclq $1,A",   "shll $0,a",    "xchgq A,B",   "negq A",
    "notl a",     "setc %dl",           "movb $N,%ah", "movw %si,%di", "cltq",        "cqto",
    "bswapq A",   "movq A,own+24(%rip)"};

static guint below(GRand *random, gsize limit)
{
    return (guint)g_rand_int_range(random, 0, (gint32)limit);
}

static void write_instructions(GString *text, GRand *random)
{
    for (guint left = below(random, 4); left; left--) {
        gint a = used[below(random, G_N_ELEMENTS(used))], b = used[below(random, G_N_ELEMENTS(used))];
        g_string_append_c(text, '\t');
        const char *form = forms[below(random, G_N_ELEMENTS(forms))], *operands = form + strcspn(form, " ");
        g_string_append_len(text, form, operands - form);
        for (const char *at = operands; *at; at++) {
            if (*at == 'N')
                g_string_append_printf(text, "%d", g_rand_int_range(random, -100, 100));
            else if (strchr("ABab", *at) && at[-1] != '%')
                g_string_append(text, emit_name(strchr("Aa", *at) ? a : b, g_ascii_isupper(*at) ? 64 : 32));
            else
                g_string_append_c(text, *at);
        }
        g_string_append_c(text, '\n');
    }
}

/* A loop of blocks that branch forward, and now and then back. */
static void write_function(GString *text, GRand *random, guint f)
{
    static const char *const branches[] = {"jz", "jc", "js", "ja"};
    g_string_append_printf(text,
                           "\t.globl f%u\n\t.type f%u,@function\nf%u:\n\t.cfi_startproc\n\tpushq %%rbx\n"
                           "\t.cfi_def_cfa_offset 16\n\t.cfi_offset 3,-16\n",
                           f, f, f);
    for (gsize i = 0; i < G_N_ELEMENTS(used); i++)
        g_string_append_printf(text, "\tmovq own+%zu(%%rip),%s\n", OWN(start, used[i]),
                               emit_name(used[i], 64));
    g_string_append(text, "\tcmpq %rax,%rcx\n");
    for (guint block = 0; block < BLOCKS; block++) {
        g_string_append_printf(text, ".L%u_%u:\n\tnop\n", f, block);
        write_instructions(text, random);
        if (block && !below(random, 8))
            g_string_append_printf(text, "\tdecq own+8(%%rip)\n\tjg .L%u_%u\n", f, 1 + below(random, block));
        else if (below(random, 2))
            g_string_append_printf(text, "\t%s .L%u_%u\n", branches[below(random, G_N_ELEMENTS(branches))], f,
                                   block + 1 + below(random, BLOCKS - block));
    }
    g_string_append_printf(text, ".L%u_%u:\n\tdecq own(%%rip)\n\tjg .L%u_0\n", f, BLOCKS, f);
    write_instructions(text, random);
    g_string_append_printf(
        text,
        "\txorq %%rdx,%%rax\n\tpopq %%rbx\n\t.cfi_def_cfa_offset 8\n\tret\n\t.cfi_endproc\n"
        "\t.size f%u,.-f%u\n",
        f, f);
}

/* Returns the path of what gcc makes of a text. Unless `source` is set, the text's file is removed. */
static char *build(const GString *text, const char *option, char **source)
{
    g_autofree char *input = NULL;
    g_close(g_file_open_tmp("registers-XXXXXX.s", &input, NULL), NULL);
    char *output = g_strconcat(input, ".out", NULL);
    const char *command[] = {"gcc", option, "-nostdlib", "-Wa,--noexecstack", input, "-o", output, NULL};
    gint status = -1;
    g_file_set_contents(input, text->str, (gssize)text->len, NULL);
    g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, NULL);
    CU_ASSERT_EQUAL_FATAL(status, 0);
    if (source)
        *source = g_steal_pointer(&input);
    else
        g_unlink(input);
    return output;
}

static void *open_library(char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    g_unlink(path);
    g_free(path);
    CU_ASSERT_PTR_NOT_NULL_FATAL(library);
    return library;
}

static CodeUnit *new_unit(void **plain)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *source = NULL;
    g_string_printf(text, "\t.bss\n\t.globl memory\nmemory:\nown:\n\t.zero %zu\n\t.text\n", sizeof(Memory));
    for (guint f = 0; f < FUNCTIONS; f++)
        write_function(text, random, f);
    *plain = open_library(build(text, "-shared", &source));
    CodeUnit *unit = code_unit_read(source, NULL);
    g_autoptr(GString) labelled = decode_label_text(unit->text, unit->bodies);
    g_autofree char *object = build(labelled, "-c", NULL);
    g_autoptr(ObjectImage) image = image_open(object, NULL);
    g_autoptr(Paths) paths = paths_new(".");
    code_unit_analyse(unit, image, paths, NULL);
    g_unlink(object);
    g_unlink(source);
    CU_ASSERT_EQUAL_FATAL(unit->functions->len, FUNCTIONS);
    return unit;
}

static void *open_edited(const Edits *edits)
{
    g_autoptr(GString) text = edits_apply(edits);
    return open_library(build(text, "-shared", NULL));
}

/* Small values make conditions go both ways. Returns the function's result, and leaves its memory. */
static guint64 run(void *library, const CodeFunction *function, guint seed, Memory *after)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Memory *memory = dlsym(library, "memory");
    *memory = (Memory){.trips = 2 + seed, .inner_trips = 9};
    for (gint reg = 0; reg < X86_REGISTERS; reg++)
        memory->start[reg] = (guint64)g_rand_int_range(random, -2, 3) << (below(random, 3) * 31);
    guint64 result = ((guint64(*)(void))dlsym(library, function->symbol))();
    *after = *memory;
    return result;
}

static guint spoil(Edits *edits, guint line, X86Set dead)
{
    g_autoptr(GString) code = g_string_new(NULL);
    for (gint reg = 0; reg < X86_REGISTERS; reg++)
        if (dead & X86_BIT(reg))
            g_string_append_printf(code, "\tmovabsq $0x5a5a5a5a5a5a5a5b,%s\n", emit_name(reg, 64));
    g_string_append(code, dead & X86_BIT(X86_CARRY) ? "\tcmc\n" : "");
    g_string_append(code, dead & X86_BIT(X86_STATUS) ? "\tdecq own+16(%rip)\n" : "");
    edits_insert(edits, line, code->str);
    return (guint)__builtin_popcount(dead);
}

static void what_is_dead_may_be_spoilt(void)
{
    void *plain;
    g_autoptr(CodeUnit) unit = new_unit(&plain);
    g_autoptr(Edits) edits = edits_new(unit->text);
    guint spoilt = 0, places = 0;
    for (guint f = 0; f < FUNCTIONS; f++) {
        const CodeFunction *function = unit->functions->pdata[f];
        g_autoptr(Liveness) liveness = liveness_new(function, LIVENESS_GCC);
        for (guint i = 0; i < function->insns->len; i++, places++)
            spoilt += spoil(edits, CODE_INSN(function, i)->line, X86_ALL & ~liveness->before[i]);
    }
    CU_ASSERT(spoilt > 4 * places);
    void *edited = open_edited(edits);
    for (guint i = 0; i < FUNCTIONS * RUNS; i++) {
        const CodeFunction *function = unit->functions->pdata[i / RUNS];
        Memory wanted, got;
        CU_ASSERT_EQUAL(run(edited, function, i % RUNS, &got), run(plain, function, i % RUNS, &wanted));
        CU_ASSERT_EQUAL(got.stored, wanted.stored);
    }
}

static void record_header(Edits *edits, const CodeFunction *function)
{
    g_autoptr(GString) code = g_string_new(NULL);
    for (gint reg = 0; reg < X86_REGISTERS; reg++)
        g_string_append_printf(
            code, "\tmovq own+%zu(%%rip),%%xmm0\n\tmovq %%xmm0,own+%zu(%%rip)\n\tmovq %s,own+%zu(%%rip)\n",
            OWN(latest, reg), OWN(earlier, reg), emit_name(reg, 64), OWN(latest, reg));
    edits_insert(edits,
                 CODE_INSN(function, CODE_BLOCK(function, function->loops->loops[0].header)->first)->line,
                 code->str);
}

static void registers_move_as_foretold(void)
{
    void *plain;
    g_autoptr(CodeUnit) unit = new_unit(&plain);
    g_autoptr(Edits) edits = edits_new(unit->text);
    for (guint f = 0; f < FUNCTIONS; f++)
        record_header(edits, unit->functions->pdata[f]);
    void *edited = open_edited(edits);
    guint moving = 0;
    for (guint i = 0; i < FUNCTIONS * RUNS; i++) {
        g_autoptr(Induction) induction = induction_new(unit->functions->pdata[i / RUNS], 0);
        Memory memory;
        run(edited, unit->functions->pdata[i / RUNS], i % RUNS, &memory);
        for (gint reg = 0; reg < X86_REGISTERS; reg++) {
            InductionValue next = induction_next(induction, reg);
            if (next.base == X86_NONE)
                continue;
            CU_ASSERT_EQUAL((memory.earlier[next.base] + (guint64)next.offset - memory.latest[reg])
                                << (64 - next.bits),
                            0);
            moving += next.offset != 0;
        }
    }
    CU_ASSERT(moving > FUNCTIONS * RUNS / 2);
}

UNIT_TESTS(UNIT_TEST(what_is_dead_may_be_spoilt), UNIT_TEST(registers_move_as_foretold));
