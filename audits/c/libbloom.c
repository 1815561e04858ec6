// libbloom.

#define _XOPEN_SOURCE 700
#include <bloom.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct { size_t capacity, m, k; double rate; uint32_t seed; } Params;
typedef struct { const char *text; size_t size; } Key;
typedef enum { ABSENT, REMOVED, NOT_SAID } Removal;
typedef struct bloom Filter;

#define FAMILY INSERT_ONLY
static const char HELLO[] = "\"name\": \"libbloom 1.6\", \"sizing\": \"rate\"";

// It takes no capacity below 1,000.
static Filter *filter_new(Params params) {
    Filter *f = malloc(sizeof *f);
    if (params.capacity <= INT_MAX && bloom_init(f, (int)params.capacity, params.rate) == 0) return f;
    free(f);
    return NULL;
}
static void filter_free(Filter *f) { bloom_free(f), free(f); }
static bool filter_add(Filter *f, Key key) { return bloom_add(f, key.text, (int)key.size) >= 0; }
static bool filter_has(Filter *f, Key key) { return bloom_check(f, key.text, (int)key.size) == 1; }

#define BYTES(f) (f)->bytes
#define CLEAR(f) bloom_reset(f)

#include "protocol.h"
