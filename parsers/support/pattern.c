#include "parsers/support/pattern.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "parsers/support/memory.h"

enum { MATCH_LIMIT = 100000, HEAP_LIMIT_KIB = 8192 };

struct Pattern {
    char *source;
    pcre2_code *code;
    pcre2_match_context *context;
    pcre2_match_data *match;
    bool gave_up;
};

Pattern *pattern_compile(const char *source, PatternScope scope, char **error) {
    uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF;
    if (scope == PATTERN_WHOLE)
        options |= PCRE2_ANCHORED | PCRE2_ENDANCHORED;
    int fault;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, &fault, &offset, NULL);
    if (!code) {
        if (fault == PCRE2_ERROR_HEAP_FAILED)
            out_of_memory();
        PCRE2_UCHAR message[128];
        pcre2_get_error_message(fault, message, sizeof message);
        *error = format_string("%s, at character %zu", (const char *)message, (size_t)offset);
        return NULL;
    }
    Pattern *pattern = allocate(1, sizeof *pattern);
    *pattern = (Pattern){.source = format_string("%s", source),
                         .code = code,
                         .context = allocated(pcre2_match_context_create(NULL)),
                         .match = allocated(pcre2_match_data_create(1, NULL))};
    pcre2_set_match_limit(pattern->context, MATCH_LIMIT);
    pcre2_set_heap_limit(pattern->context, HEAP_LIMIT_KIB);
    return pattern;
}

bool pattern_matches(Pattern *pattern, const char *subject) {
    if (!pattern || !subject)
        return !pattern;
    int result =
        pcre2_match(pattern->code, (PCRE2_SPTR)subject, PCRE2_ZERO_TERMINATED, 0, 0, pattern->match, pattern->context);
    if (result == PCRE2_ERROR_NOMEMORY)
        out_of_memory();
    pattern->gave_up |= result < 0 && result != PCRE2_ERROR_NOMATCH;
    return result >= 0;
}

bool pattern_gave_up(const Pattern *pattern) {
    return pattern && pattern->gave_up;
}

const char *pattern_source(const Pattern *pattern) {
    return pattern ? pattern->source : NULL;
}

void pattern_free(Pattern *pattern) {
    if (!pattern)
        return;
    pcre2_match_data_free(pattern->match);
    pcre2_match_context_free(pattern->context);
    pcre2_code_free(pattern->code);
    free(pattern->source);
    free(pattern);
}
