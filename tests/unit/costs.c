#include "input/costs.h"
#include "input/tables.h"
#include "tests/harness/fixture.h"
#include "tests/harness/unit.h"

static Costs *parse(const char *text, GError **error)
{
    g_autoptr(Profile) profile = fixture_profile(text);
    return costs_parse(PA_AT(profile->tables, ProfileTable, 0), error);
}

static double cost(Costs *costs, const char *mnemonic, const char *operands)
{
    return costs_lookup(costs, g_intern_string(mnemonic), g_intern_string(operands));
}

static void the_closest_row_wins(void)
{
    g_autoptr(Costs) costs =
        parse("mnemonic,operands,cycles\n*,,7\nadd,,1\nadd,\"r64,m\",2\nadd,\"r64,m64\",3\nje,,4\n", NULL);
    CU_ASSERT_FATAL(costs != NULL);
    CU_ASSERT_EQUAL(cost(costs, "add", "r64,m64"), 3);
    CU_ASSERT_EQUAL(cost(costs, "add", "r64 m32"), 2);
    CU_ASSERT_EQUAL(cost(costs, "add", "r64,imm"), 1);
    CU_ASSERT_EQUAL(cost(costs, "jz", "rel"), 4);
    CU_ASSERT_EQUAL(cost(costs, "jnz", "rel"), 7);
    CU_ASSERT_EQUAL(costs_unknown(costs), 0);
}

static void tables_as_people_save_them(void)
{
    static const char *const texts[] = {
        "\xef\xbb\xbfmnemonic,operands,cycles\r\ndivss,\"xmm,xmm\",2.5\r\n",
        "Mnemonic;Operands;Cycles\nDIVSS;XMM, XMM;2,5\n;;\n",
        "Our table\n\n# from the manual\ncycles\tnote\tmnemonic\toperands\n2.50\tslow\tdivss\txmm xmm",
        "\"mnemonic\",\"operands\",\"cycles\",\r divss , \"xmm,xmm\" ,\"2,5\",\r",
    };
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Costs) costs = parse(texts[i], NULL);
        CU_ASSERT(costs && cost(costs, "divss", "xmm,xmm") == 2.5);
    }
}

static void a_bad_row_is_named(void)
{
    static const char *const rows[] = {"add,,fast",     "add,,-1",  "add,,", "add,,nan", "add,eax,1",
                                       "add,r64,r64,1", "add,\",1", "je,,2", ",,3",      "add,,\"1,234\""};
    for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *text = g_strconcat("mnemonic,operands,cycles\njz,,1\n", rows[i], NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(Costs) costs = parse(text, &error);
        CU_ASSERT(!costs && g_str_has_prefix(error->message, "fixture:3: "));
    }
    CU_ASSERT_PTR_NULL(parse("add,,1\n", NULL));
    CU_ASSERT_PTR_NULL(parse("mnemonic,operands,cycles\n", NULL));
}

static void processors_find_their_table(void)
{
    CU_ASSERT_STRING_EQUAL(tables_for_processor("AuthenticAMD", 25, 1), "zen3");
    CU_ASSERT_STRING_EQUAL(tables_for_processor("AuthenticAMD", 25, 17), "zen4");
    CU_ASSERT_STRING_EQUAL(tables_for_processor("GenuineIntel", 6, 143), "sapphirerapids");
    CU_ASSERT_STRING_EQUAL(tables_for_processor("GenuineIntel", 25, 1), "generic");
}

UNIT_TESTS(UNIT_TEST(the_closest_row_wins), UNIT_TEST(tables_as_people_save_them),
           UNIT_TEST(a_bad_row_is_named), UNIT_TEST(processors_find_their_table));
