/* A ring of blocks that a second thread fills. The bytes and the fault are the same as without it. */
#include <pthread.h>

#include "parsers/streams/decoders.h"

/* Small members, which are most, are not worth a thread. */
enum { START_AFTER_BYTES = 640 * 1024, BLOCK_BYTES = 256 * 1024, BLOCKS = 6 };

typedef struct ReadAhead {
    Stream *source;
    bool is_tried, is_running;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    char *blocks;
    size_t sizes[BLOCKS];
    size_t filled, emptied; /* blocks so far; with the two below, under the lock */
    bool source_ended, is_closing;
    Text rest; /* of the block being emptied */
} ReadAhead;

static size_t fill_block(Stream *source, char *block) {
    size_t size = 0, piece = 1;
    while (size < BLOCK_BYTES && piece)
        size += piece = stream_read(source, block + size, BLOCK_BYTES - size);
    return size;
}

static void *fill_blocks(void *state) {
    ReadAhead *ahead = state;
    pthread_mutex_lock(&ahead->lock);
    while (!ahead->is_closing && !ahead->source_ended) {
        if (ahead->filled - ahead->emptied == BLOCKS) {
            pthread_cond_wait(&ahead->changed, &ahead->lock);
            continue;
        }
        size_t slot = ahead->filled % BLOCKS;
        pthread_mutex_unlock(&ahead->lock);
        ahead->sizes[slot] = fill_block(ahead->source, ahead->blocks + slot * BLOCK_BYTES);
        pthread_mutex_lock(&ahead->lock);
        ahead->filled += ahead->sizes[slot] > 0;
        ahead->source_ended = ahead->sizes[slot] < BLOCK_BYTES;
        pthread_cond_signal(&ahead->changed);
    }
    pthread_mutex_unlock(&ahead->lock);
    return NULL;
}

/* Gives back the block that was emptied, and waits for the next; leaves none at the end. */
static void take_block(ReadAhead *ahead) {
    pthread_mutex_lock(&ahead->lock);
    ahead->emptied += ahead->rest.data != NULL;
    /* Waking the thread for each block would cost more than the block's copy. */
    if (ahead->filled - ahead->emptied <= BLOCKS / 2)
        pthread_cond_signal(&ahead->changed);
    while (ahead->filled == ahead->emptied && !ahead->source_ended)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    size_t slot = ahead->emptied % BLOCKS;
    ahead->rest =
        ahead->filled == ahead->emptied ? (Text){0} : (Text){ahead->blocks + slot * BLOCK_BYTES, ahead->sizes[slot]};
    pthread_mutex_unlock(&ahead->lock);
}

static size_t read_some(Stream *stream, char *buffer, size_t capacity) {
    ReadAhead *ahead = stream->state;
    if (!ahead->is_tried && ahead->source->offset >= START_AFTER_BYTES && !stream->share->chunk_readers) {
        ahead->is_tried = true;
        ahead->blocks = reallocate(NULL, BLOCKS, BLOCK_BYTES);
        ahead->is_running = pthread_create(&ahead->thread, NULL, fill_blocks, ahead) == 0;
    }
    size_t size = 0;
    if (!ahead->is_running) {
        size = stream_read(ahead->source, buffer, capacity);
    } else {
        if (!ahead->rest.size)
            take_block(ahead);
        size = text_first(ahead->rest, capacity).size;
        if (size) {
            memcpy(buffer, ahead->rest.data, size);
            ahead->rest = text_from(ahead->rest, size);
        }
    }
    if (!size)
        stream_inherit_fault(stream, ahead->source);
    return size;
}

static void read_ahead_close(void *state) {
    ReadAhead *ahead = state;
    if (ahead->is_running) {
        pthread_mutex_lock(&ahead->lock);
        ahead->is_closing = true;
        pthread_cond_signal(&ahead->changed);
        pthread_mutex_unlock(&ahead->lock);
        pthread_join(ahead->thread, NULL);
    }
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
    free(ahead->blocks);
    free(ahead);
}

Stream *read_ahead_open(Stream *source) {
    static const StreamKind kind = {read_some, read_ahead_close, NULL};
    ReadAhead *ahead = allocate(1, sizeof *ahead);
    ahead->source = source;
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->changed, NULL);
    Stream *stream = stream_open(&kind, ahead, source->share);
    stream->size = source->size;
    return stream;
}
