/* What a resolver in another file calls. It needs no relocation, so it works however early it runs. */
static volatile int size = 10;

int survey(void)
{
    int sum = 0;
    for (int i = 0; i < size; i++) /* @survey */
        sum += i;
    return sum;
}
