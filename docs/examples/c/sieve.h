// A Bloom filter with one fault, for the manual to find. It has 16 bits for each key.

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIEVE_PROBES = 11 };

typedef struct {
    uint64_t seed;
    size_t size;
    uint8_t bits[];
} Sieve;

static Sieve *sieve_new(size_t capacity, uint64_t seed) {
    Sieve *sieve = calloc(1, sizeof(Sieve) + 2 * capacity);
    if (sieve) *sieve = (Sieve){.seed = seed, .size = 2 * capacity};
    return sieve;
}

static uint64_t sieve_mix(uint64_t word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

static size_t sieve_place(const Sieve *sieve, const char *key, size_t size, int probe) {
    uint64_t hash = sieve_mix(sieve->seed * SIEVE_PROBES + probe + 1);
    for (size_t at = 0; at < size; at++) hash = sieve_mix(hash + (uint8_t)key[at] + 1);
    return hash % (8 * sieve->size);
}

static void sieve_add(Sieve *sieve, const char *key, size_t size) {
    for (int probe = 0; probe < SIEVE_PROBES; probe++) {
        size_t place = sieve_place(sieve, key, size, probe);
        sieve->bits[place / 8] |= 1 << place % 8;
    }
}

static bool sieve_has(const Sieve *sieve, const char *key, size_t size) {
    for (int probe = 0; probe < SIEVE_PROBES; probe++) {
        size_t place = sieve_place(sieve, key, size, probe);
        if (!(sieve->bits[place / 8] >> place % 8 & 1)) return false;
    }
    return true;
}

static bool sieve_write(const Sieve *sieve, FILE *file) {
    return fwrite(sieve->bits, 1, sieve->size, file) == sieve->size;
}

static Sieve *sieve_read(const void *data, size_t size) {
    Sieve *sieve = size > 0 && size % 2 == 0 ? sieve_new(size / 2, 0) : NULL;
    if (sieve) memcpy(sieve->bits, data, size);
    return sieve;
}
