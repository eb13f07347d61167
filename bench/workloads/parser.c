/* Short scanning loops between recursive calls: reads and evaluates assignments. Arguments: lines, rounds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 1024, NAME = 16, DEPTH = 4, LONGEST_LINE = 400 };

typedef struct {
    const char *at;
    char names[SLOTS][NAME];
    unsigned values[SLOTS];
} Parser;

static char peek(Parser *parser)
{
    while (*parser->at == ' ') {
        parser->at++;
    }
    return *parser->at;
}

static unsigned *variable(Parser *parser)
{
    char name[NAME] = {0};
    unsigned slot = 0;
    for (int i = 0; *parser->at >= 'a' && *parser->at <= 'z'; i++) {
        name[i] = *parser->at++;
        slot = (slot * 31 + name[i]) % SLOTS;
    }
    while (parser->names[slot][0] && strcmp(parser->names[slot], name) != 0) {
        slot = (slot + 1) % SLOTS;
    }
    memcpy(parser->names[slot], name, NAME);
    return &parser->values[slot];
}

static unsigned sum(Parser *parser);

static unsigned factor(Parser *parser)
{
    unsigned value = 0;
    if (peek(parser) == '(') {
        parser->at++;
        value = sum(parser);
        parser->at++;
    } else if (*parser->at >= 'a') {
        value = *variable(parser);
    } else {
        while (*parser->at >= '0' && *parser->at <= '9') {
            value = value * 10 + (*parser->at++ - '0');
        }
    }
    return value;
}

static unsigned product(Parser *parser)
{
    unsigned value = factor(parser);
    while (peek(parser) == '*') {
        parser->at++;
        value *= factor(parser);
    }
    return value;
}

static unsigned sum(Parser *parser)
{
    unsigned value = product(parser);
    while (peek(parser) == '+' || *parser->at == '-') {
        value += *parser->at++ == '+' ? product(parser) : -product(parser);
    }
    return value;
}

static unsigned draw(unsigned *seed, unsigned limit)
{
    *seed = *seed * 1664525u + 1013904223u;
    return (*seed >> 12) % limit;
}

static char *write_name(char *to, unsigned *seed)
{
    static const char *const stems[] = {"x", "low", "count", "width", "pressure", "temperature"};
    to = stpcpy(to, stems[draw(seed, sizeof stems / sizeof *stems)]);
    *to++ = (char)('a' + draw(seed, 26));
    return to;
}

static char *write_expression(char *to, unsigned *seed, int depth)
{
    if (depth == 0 || draw(seed, 4) == 0) {
        return draw(seed, 2) ? write_name(to, seed) : to + sprintf(to, "%u", draw(seed, 100000));
    }
    to = write_expression(stpcpy(to, "("), seed, depth - 1);
    to += sprintf(to, " %c ", "+-*"[draw(seed, 3)]);
    return stpcpy(write_expression(to, seed, depth - 1), ")");
}

int main(int argc, char **argv)
{
    int lines = argc > 1 ? atoi(argv[1]) : 20;
    int rounds = argc > 2 ? atoi(argv[2]) : 50000;
    char *text = calloc(lines + 1, LONGEST_LINE), *end = text;
    Parser *parser = calloc(1, sizeof *parser);
    unsigned seed = 1, checksum = 0;
    for (int line = 0; line < lines; line++) {
        end = stpcpy(write_expression(stpcpy(write_name(end, &seed), "="), &seed, DEPTH), "\n");
    }
    for (int round = 0; round < rounds; round++) {
        for (parser->at = text; *parser->at; parser->at++) {
            unsigned *target = variable(parser);
            parser->at++;
            *target = sum(parser);
            checksum += *target;
        }
    }
    printf("%u\n", checksum);
    return 0;
}
