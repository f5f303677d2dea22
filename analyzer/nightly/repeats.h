/* Counts a recording once, however often it was met. */
#pragma once

#include "analyzer/nightly/lab.h"
#include "analyzer/nightly/record.h"
#include "analyzer/nightly/record_files.h"

/* Whether a run has the name that `analyze` gives to its output, and so yields to the capture itself. */
bool is_named_as_report(const char *run);

/* Marks all but one file of each recording. */
void mark_repeats(Lab *lab, RecordFiles *files);
