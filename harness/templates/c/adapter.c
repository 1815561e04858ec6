// A bloomcheck adapter for POSIX systems, in C that is also C++. Change the marked part, then run:
//
//     cc -O2 -pthread -o adapter adapter.c && bloomcheck audit -- ./adapter

#define _XOPEN_SOURCE 700
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

// The fields that "sizing" does not name are zero.
typedef struct { size_t capacity, m, k; double rate; uint32_t seed; } Params;
// UTF-8 with a zero after it. It may hold zeros too, so pass its size on.
typedef struct { const char *text; size_t size; } Key;
typedef enum { ABSENT, REMOVED, NOT_SAID } Removal;

// ---- Change from here ---------------------------------------------------------------------------

#include "bag.h"  // A multiset, which stands in for your library.
typedef Bag Filter;

#define FAMILY DELETABLE  // or INSERT_ONLY: no filter_remove; or STATIC: BUILD, and no filter_add
// #define THREAD_SAFE    // the library lets threads share one filter

static const char HELLO[] =
    // "\"grows\": true,"           // capacity is only where it starts
    // "\"keys\": \"integer\","     // keys are decimal, up to 2^64 - 1: use strtoull
    // "\"duplicates\": false,"     // never add a key that is held
    // "\"remove_absent\": false,"  // remove only keys that are held
    "\"name\": \"my-filter 1.0\","
    "\"sizing\": \"rate\"";  // params has capacity and rate; or "capacity"; or "shape": m and k

// NULL for a size that the library cannot take. Seed what you can with params.seed.
static Filter *filter_new(Params params) { (void)params; return bag_new(); }
static void filter_free(Filter *f) { bag_free(f); }
// False if the library said that it did not take the key. "Already there" is true.
static bool filter_add(Filter *f, Key key) { return bag_add(f, key.text, key.size); }
// NOT_SAID if the library does not say whether it found the key.
static Removal filter_remove(Filter *f, Key key) {
    return bag_remove(f, key.text, key.size) ? REMOVED : ABSENT;
}
static bool filter_has(Filter *f, Key key) { return bag_has(f, key.text, key.size); }

// Optional. Each one that you define is used. The first six go in pairs.
// #define COUNTERS(f) my_size(f)  // how many there are
// #define COUNTER(f, i) my_counter(f, i)
// #define POSITIONS(f, key) my_hashes(f)  // how many there are, repeats included
// #define POSITION(f, key, i) my_probe(f, key.text, key.size, i)
// #define SAVE(f, file) my_write(f, file)  // to a FILE * in memory; false for an error
// #define LOAD(f, data, size) my_read(data, size)  // f or a new filter, or NULL if refused
// #define RELOAD(f) my_load(my_save(f))  // f or a new filter, or NULL for an error
// #define LEN(f) my_count(f)
// #define BYTES(f) my_memory(f)
// #define CLEAR(f) my_reset(f)
// #define COMPACT(f) my_shrink(f)
// #define MERGE(f, other) my_merge(f, other)  // false if refused
// #define BUILD(f, keys, count) my_populate(f, keys, count)  // if STATIC; false if refused

// ---- to here ------------------------------------------------------------------------------------

#include "protocol.h"
