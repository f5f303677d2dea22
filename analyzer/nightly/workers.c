#include "analyzer/nightly/workers.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "analyzer/pipeline/progress.h"
#include "parsers/support/text.h"
#include "parsers/support/vector.h"

/* Apart from the codes with which main or a sanitizer ends a process. */
enum { FIRST_EXIT_CODE = 40 };

typedef struct Worker {
    size_t task;
    pid_t pid;
    int pipe;            /* its standard error, which closes when it ends */
    int64_t deadline_ms; /* put off by each NUL that it writes */
    bool is_overdue;
    char said[1024];
    size_t said_size;
} Worker;

typedef struct Pool {
    const Workers *workers;
    VECTOR(Worker) running;
    size_t ended;
    Failure *failure;
    Progress *progress;
    char lines[2][64]; /* in turn, since the progress thread reads the latest */
} Pool;

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* A forked process may not return into its parent's callers, so this is its main. */
static _Noreturn void be_worker(const Pool *pool, size_t task, const int ends[2]) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
    dup2(ends[1], STDERR_FILENO);
    close(ends[0]);
    close(ends[1]);
    FOR_EACH(other, pool->running)
        close(other->pipe);
    Failure failure = {0};
    Ending ending = pool->workers->work(pool->workers->state, task, &failure) ? ENDING_DONE : ENDING_NOT_NEEDED;
    if (failure.code != EXIT_DONE)
        fputs(failure.message, stderr);
    _exit(FIRST_EXIT_CODE + (int)(failure.code != EXIT_DONE ? ENDING_CANNOT_WRITE : ending));
}

/* False, with errno, if the system has no room for another process. */
static bool begin(Pool *pool, size_t task) {
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    fflush(stdout);
    pid_t pid = fork();
    if (!pid)
        be_worker(pool, task, ends);
    close(ends[1]);
    if (pid < 0)
        close(ends[0]);
    else
        VECTOR_PUSH(pool->running, (Worker){.task = task,
                                            .pid = pid,
                                            .pipe = ends[0],
                                            .deadline_ms = now_ms() + pool->workers->timeout_s * 1000});
    return pid > 0;
}

static void finish(Pool *pool, size_t task, Ending ending, const char *reason) {
    const Workers *workers = pool->workers;
    if (workers->finish)
        workers->finish(workers->state, task, ending, reason, pool->failure);
    char *line = pool->lines[++pool->ended % 2];
    snprintf(line, sizeof pool->lines[0], "%s %zu of %zu", workers->doing ?: "", pool->ended, workers->tasks);
    progress_enter(pool->progress, line);
}

static void reap(Pool *pool, const Worker *worker) {
    int status = 0;
    close(worker->pipe);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    int code = WIFEXITED(status) ? WEXITSTATUS(status) - FIRST_EXIT_CODE : -1;
    Text said = text_trim((Text){worker->said, worker->said_size});
    Ending ending = code >= 0 && code <= ENDING_CANNOT_WRITE ? (Ending)code
                    : worker->is_overdue                     ? ENDING_TIMED_OUT
                                                             : ENDING_CRASHED;
    char *reason = NULL;
    if (ending == ENDING_CANNOT_WRITE)
        fail_with(pool->failure, EXIT_DATA, "%.*s", TEXT_ARGUMENTS(said));
    else if (ending == ENDING_TIMED_OUT)
        reason = format_string("its analysis was stopped after %lld s; --timeout allows more",
                               (long long)pool->workers->timeout_s);
    else if (ending == ENDING_CRASHED && WIFSIGNALED(status))
        reason =
            format_string("its analysis was ended by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else if (ending == ENDING_CRASHED)
        reason = format_string("its analysis ended early: %.*s", TEXT_ARGUMENTS(said));
    finish(pool, worker->task, ending, reason);
    free(reason);
}

/* False once it has ended. */
static bool listen_to(const Pool *pool, Worker *worker) {
    char heard[512];
    ssize_t size = read(worker->pipe, heard, sizeof heard);
    for (ssize_t i = 0; i < size; i++) {
        if (!heard[i])
            worker->deadline_ms = now_ms() + pool->workers->timeout_s * 1000;
        else if (worker->said_size < sizeof worker->said)
            worker->said[worker->said_size++] = heard[i];
    }
    return size > 0 || (size < 0 && errno == EINTR);
}

static void attend(Pool *pool) {
    enum { TICK_MS = 200 };
    size_t count = pool->running.count;
    struct pollfd *pipes = allocate(count, sizeof *pipes);
    for (size_t i = 0; i < count; i++)
        pipes[i] = (struct pollfd){.fd = pool->running.items[i].pipe, .events = POLLIN};
    poll(pipes, (nfds_t)count, TICK_MS);
    if (!pool->workers->doing)
        fputc('\0', stderr);
    for (size_t i = count; i--;) {
        Worker *worker = &pool->running.items[i];
        if (pipes[i].revents && !listen_to(pool, worker)) {
            reap(pool, worker);
            *worker = pool->running.items[--pool->running.count];
        } else if (now_ms() > worker->deadline_ms) {
            worker->is_overdue = true;
            kill(worker->pid, SIGKILL);
        }
    }
    free(pipes);
}

bool workers_run(const Workers *workers, Failure *failure) {
    Pool pool = {.workers = workers, .failure = failure};
    /* Where whoever started us ignores this, no worker's exit code would be kept. */
    signal(SIGCHLD, SIG_DFL);
    pool.progress = workers->doing ? progress_start(workers->doing) : NULL;
    for (size_t next = 0; pool.running.count || (next < workers->tasks && failure->code == EXIT_DONE);) {
        bool may_begin = next < workers->tasks && failure->code == EXIT_DONE && pool.running.count < workers->at_once;
        if (may_begin && workers->is_needed && !workers->is_needed(workers->state, next))
            finish(&pool, next++, ENDING_NOT_NEEDED, NULL);
        else if (may_begin && begin(&pool, next))
            next++;
        else if (pool.running.count)
            attend(&pool);
        else
            fail_with(failure, EXIT_DATA, "cannot start a process: %s", strerror(errno));
    }
    progress_stop(pool.progress);
    VECTOR_FREE(pool.running);
    return failure->code == EXIT_DONE;
}
