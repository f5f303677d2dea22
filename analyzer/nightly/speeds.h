/* Tells a device that flips between two speeds from one step in time. */
#pragma once

#include "analyzer/comparison/comparison.h"
#include "parsers/support/statistics.h"

/* Two levels between which single runs keep switching. */
typedef struct Speeds {
    double low, high;
} Speeds;

bool speeds_find(const Values *runs, Gate gate, Speeds *speeds);
