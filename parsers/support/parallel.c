#include "parsers/support/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef struct Jobs {
    ParallelJob *job;
    void *context;
    size_t count;
    _Atomic size_t next_job, next_worker;
} Jobs;

size_t core_count(void) {
#ifdef __linux__
    /* A scheduler may have given this job only some of the machine's. */
    cpu_set_t allowed = {0};
    sched_getaffinity(0, sizeof allowed, &allowed);
    long count = CPU_COUNT(&allowed);
#else
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return count > 0 ? (size_t)count : 1;
}

size_t parallel_workers(uint64_t work, uint64_t least_each) {
    size_t workers = 1, cores = work / least_each > 1 ? core_count() : 1;
    while (workers < cores && workers < MOST_WORKERS && workers < work / least_each)
        workers++;
    return workers;
}

static void take_jobs(Jobs *jobs, size_t worker) {
    for (size_t job; (job = jobs->next_job++) < jobs->count;)
        jobs->job(jobs->context, job, worker);
}

static void *be_worker(void *state) {
    Jobs *jobs = state;
    take_jobs(jobs, jobs->next_worker++);
    return NULL;
}

void parallel_run(size_t workers, size_t job_count, ParallelJob *job, void *context) {
    Jobs jobs = {job, context, job_count, 1, 1};
    pthread_t threads[MOST_WORKERS - 1];
    size_t started = 0;
    while (started + 1 < workers && started + 1 < job_count && started + 1 < MOST_WORKERS &&
           pthread_create(&threads[started], NULL, be_worker, &jobs) == 0)
        started++;
    if (job_count)
        job(context, 0, 0);
    take_jobs(&jobs, 0);
    while (started)
        pthread_join(threads[--started], NULL);
}
