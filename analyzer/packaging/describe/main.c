/* usage: describe <TEMPLATE >FILE */
#include <stdlib.h>

#include "analyzer/packaging/describe/describe.h"
#include "reports/document.h"

typedef struct Placeholder {
    const char *name;
    void (*print_once)(void);
    void (*print_for_each)(const Command *command);
} Placeholder;

static void print_manual_title(void) {
    puts(".TH GPUANALYZE 1 \"\" \"gpuanalyze " PROGRAM_VERSION "\" \"User Commands\"");
}

static const Placeholder placeholders[] = {
    {"@MANUAL_TITLE@", print_manual_title, NULL},
    {"@MANUAL_SYNOPSIS@", NULL, print_manual_synopsis},
    {"@MANUAL_COMMANDS@", NULL, print_manual_command},
    {"@MANUAL_SHARED_FLAGS@", print_manual_shared_flags, NULL},
    {"@MANUAL_LIMITS@", print_manual_limits, NULL},
    {"@BASH_NAMES@", NULL, print_bash_name},
    {"@BASH_CASES@", NULL, print_bash_cases},
    {"@ZSH_NAMES@", NULL, print_zsh_name},
    {"@ZSH_CASES@", NULL, print_zsh_case},
};

void out_of_memory(void) {
    fputs("describe: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

static void fill(const Placeholder *placeholder) {
    if (placeholder->print_once)
        placeholder->print_once();
    for (const Command *const *command = commands; placeholder->print_for_each && *command; command++)
        placeholder->print_for_each(*command);
}

static void print_line(const char *line) {
    for (size_t i = 0; i < COUNT_OF(placeholders); i++) {
        if (text_is(text_trim(text_of(line)), placeholders[i].name)) {
            fill(&placeholders[i]);
            return;
        }
    }
    fputs(line, stdout);
}

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0)
        print_line(line);
    free(line);
    return ferror(stdin) || fclose(stdout) != 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
