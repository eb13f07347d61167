/* An indirect function whose resolver calls another file, and clones that the compiler chooses from. */
int survey(void);

static int right(void)
{
    return 1;
}

static int wrong(void)
{
    return 0;
}

static int (*resolve(void))(void)
{
    return survey() == 45 ? right : wrong;
}

static int indirect(void) __attribute__((ifunc("resolve")));

__attribute__((target_clones("avx2", "default"))) static int cloned(int n)
{
    int sum = 0;
    for (volatile int i = 0; i < n; i++)
        sum++;
    return sum;
}

/* Their addresses are data, so they are resolved as the module is loaded. */
int (*volatile chosen)(void) = indirect;
int (*volatile chosen_clone)(int) = cloned;
