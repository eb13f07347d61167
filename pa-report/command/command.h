/* The commands of pa-report. Each takes its arguments with its own name first, and returns the exit status;
 * with COMMAND_FAILED it sets the error. */
#ifndef PA_COMMAND_COMMAND_H
#define PA_COMMAND_COMMAND_H

#include "model/model.h"

enum { COMMAND_DONE = 0, COMMAND_RULE_BROKEN = 1, COMMAND_FAILED = 2 };

int report_command(int argc, char **argv, GError **error);
int inspect_command(int argc, char **argv, GError **error);
int diff_command(int argc, char **argv, GError **error);
int history_command(int argc, char **argv, GError **error);
int suggest_command(int argc, char **argv, GError **error);
int schema_command(int argc, char **argv, GError **error);

/* Parses the options, which should be of type G_OPTION_ARG_FILENAME where they take text, since that keeps
 * its bytes in any locale. `usage` follows "[OPTION…]" in --help. Returns the other arguments (g_strfreev),
 * or NULL. */
char **command_parse(char **argv, const char *usage, const char *summary, const GOptionEntry *options,
                     GError **error);

/* The DATA arguments, or the default if there are none. */
const char *const *command_data(char **named);

/* Prints the model's first warnings on stderr. */
void command_warn(const Model *model);

#endif
