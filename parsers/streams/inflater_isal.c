/* ISA-L is twice as fast as zlib. */
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "parsers/streams/inflater.h"

struct Inflater {
    bool is_gzip;
    struct inflate_state state;
};

Inflater *inflater_new(bool is_gzip) {
    Inflater *inflater = allocate(1, sizeof *inflater);
    inflater->is_gzip = is_gzip;
    inflater_restart(inflater);
    return inflater;
}

void inflater_restart(Inflater *inflater) {
    isal_inflate_init(&inflater->state);
    inflater->state.crc_flag = inflater->is_gzip ? ISAL_GZIP : ISAL_ZLIB;
}

void inflater_free(Inflater *inflater) {
    free(inflater);
}

Inflated inflater_run(Inflater *inflater, Text input, char *output, size_t capacity) {
    struct inflate_state *state = &inflater->state;
    state->next_in = (uint8_t *)input.data;
    state->avail_in = (uint32_t)input.size;
    state->next_out = (uint8_t *)output;
    state->avail_out = (uint32_t)capacity;
    int result = isal_inflate(state);
#ifdef __x86_64__
    /* ISA-L 2.30's checksum leaves the AVX registers' upper halves in use. That makes SSE code up to three times
     * slower, in this thread and in every one that it starts. */
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("vzeroupper");
#endif
    InflateStatus status = state->block_state == ISAL_BLOCK_FINISH ? INFLATE_END : INFLATE_MORE;
    if (result != ISAL_DECOMP_OK)
        status = result == ISAL_INCORRECT_CHECKSUM ? INFLATE_WRONG_CHECKSUM : INFLATE_DAMAGED;
    return (Inflated){.status = status,
                      .taken = input.size - state->avail_in,
                      .made = capacity - state->avail_out,
                      .held = state->read_in_length > 0 ? (size_t)state->read_in_length / 8 : 0};
}
