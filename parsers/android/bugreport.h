/* Where in a bugreport a line lies. Services quote logs and one another, and a report carries files from earlier boots,
 * so a line's look alone does not say that it can be believed. */
#pragma once

#include "parsers/text/sections.h"

/* Whether the line is in a service or a section whose heading holds `name`, or else in a dump that stands alone. */
bool lies_in(const TextReader *text, const char *name);

/* Whether the line is in a service that is known to print no log and no other service's dump. */
bool lies_in_plain_service(const TextReader *text);

static inline SystemRecords *system_of(const TextReader *text) {
    return &text->reader->capture->system;
}

/* Notes a serial number or an account's name. */
void keep_secret(Reader *reader, Text secret);
