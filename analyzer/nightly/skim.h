/* Reads from a stored report only the keys that the history keeps, which record_keys.json lists. */
#pragma once

#include "parsers/support/json.h"

/* The keys to keep, for report_skim. The caller owns it. */
NEVER_NULL json_t *record_shape(void);

/* Reads only those keys of a file, at many times the speed of reading it whole. NULL if it is not JSON. */
json_t *report_skim(const char *path, const json_t *shape);
