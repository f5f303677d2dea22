/* Independent jobs, shared among the cores. Which worker does which job varies from run to run, so no result may depend
 * on it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What is left on one thread makes more of little use, and each reserves address space. */
enum { MOST_WORKERS = 8 };

size_t core_count(void);

/* From 1 to MOST_WORKERS: as many as have a core, and the `least_each` of the work that repays starting a thread. */
size_t parallel_workers(uint64_t work, uint64_t least_each);

/* `worker` is below the number of workers, and is the index of state that only this job is using. */
typedef void ParallelJob(void *context, size_t job, size_t worker);

/* Starts the jobs in order, and returns when all are done. The caller is worker 0 and does job 0; it does them all if
 * no thread can be started. */
void parallel_run(size_t workers, size_t job_count, ParallelJob *job, void *context);

/* What two cores write at once should lie this far apart. */
enum { CACHE_LINE_BYTES = 64 };

/* With these, no worker has to wait for its job's turn. */
enum { SPARE_SLOTS = 2, MOST_SLOTS = MOST_WORKERS + SPARE_SLOTS };

/* A job of three stages, of which only the middle one runs beside its like. `slot` is below MOST_SLOTS, and is the
 * index of state that only this job is using. */
typedef struct OrderedStages {
    bool (*take)(void *context, size_t slot);    /* false if there are no more jobs */
    void (*prepare)(void *context, size_t slot); /* or NULL */
    bool (*finish)(void *context, size_t slot);  /* in the order of taking; false to finish no more */
} OrderedStages;

/* However many workers there are, the same jobs are taken: after the last that is finished, MOST_SLOTS more. */
void parallel_ordered(size_t workers, const OrderedStages *stages, void *context);
