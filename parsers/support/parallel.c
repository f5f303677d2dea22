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

typedef struct Ordered {
    const OrderedStages *stages;
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t slot_count, taken, finished, most_taken;
    bool is_taking, is_finishing, has_stopped, is_prepared[MOST_SLOTS];
} Ordered;

/* These two are called with the lock, and let go of it while they work. */
static void finish_next(Ordered *ordered) {
    size_t slot = ordered->finished % ordered->slot_count;
    ordered->is_finishing = true;
    pthread_mutex_unlock(&ordered->lock);
    bool stops = !ordered->has_stopped && !ordered->stages->finish(ordered->context, slot);
    ordered->has_stopped |= stops;
    pthread_mutex_lock(&ordered->lock);
    ordered->is_finishing = ordered->is_prepared[slot] = false;
    ordered->finished++;
    if (stops && ordered->most_taken > ordered->finished + MOST_SLOTS)
        ordered->most_taken = ordered->finished + MOST_SLOTS;
}

static void prepare_next(Ordered *ordered) {
    size_t slot = ordered->taken % ordered->slot_count;
    ordered->is_taking = true;
    pthread_mutex_unlock(&ordered->lock);
    bool has_job = ordered->stages->take(ordered->context, slot);
    pthread_mutex_lock(&ordered->lock);
    ordered->is_taking = false;
    if (!has_job) {
        ordered->most_taken = ordered->taken;
        return;
    }
    ordered->taken++;
    pthread_cond_signal(&ordered->changed);
    pthread_mutex_unlock(&ordered->lock);
    if (ordered->stages->prepare)
        ordered->stages->prepare(ordered->context, slot);
    pthread_mutex_lock(&ordered->lock);
    ordered->is_prepared[slot] = true;
}

/* Whoever is finishing goes on with it while it can, so what that stage works on stays in one core's cache. */
static void work_in_order(void *state, size_t job, size_t worker) {
    (void)job, (void)worker;
    Ordered *ordered = state;
    pthread_mutex_lock(&ordered->lock);
    while (ordered->finished < ordered->most_taken) {
        if (!ordered->is_finishing && ordered->is_prepared[ordered->finished % ordered->slot_count]) {
            finish_next(ordered);
            pthread_cond_signal(&ordered->changed);
        } else if (!ordered->is_taking && ordered->taken < ordered->most_taken &&
                   ordered->taken - ordered->finished < ordered->slot_count) {
            prepare_next(ordered);
        } else {
            pthread_cond_wait(&ordered->changed, &ordered->lock);
        }
    }
    pthread_cond_broadcast(&ordered->changed);
    pthread_mutex_unlock(&ordered->lock);
}

void parallel_ordered(size_t workers, const OrderedStages *stages, void *context) {
    Ordered ordered = {.stages = stages,
                       .context = context,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER,
                       .slot_count = workers > 1 ? workers + SPARE_SLOTS : 1,
                       .most_taken = SIZE_MAX};
    parallel_run(workers, workers, work_in_order, &ordered);
    pthread_mutex_destroy(&ordered.lock);
    pthread_cond_destroy(&ordered.changed);
}
