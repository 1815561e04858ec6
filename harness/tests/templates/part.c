#include <stdio.h>
#include <string.h>
#include <pthread.h>
#include <unistd.h>

#define THREAD_SAFE
static const char HELLO[] = "\"name\": \"list\", \"sizing\": \"rate\", \"grows\": true";

typedef struct { Params params; size_t count, sizes[4096]; char keys[4096][64]; } Filter;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int met;

static Filter *filter_new(Params params) {
    puts("noise");
    if (params.rate > 0.5) return NULL;
    Filter *f = (Filter *)calloc(1, sizeof(Filter));
    f->params = params;
    return f;
}

static void filter_free(Filter *f) { free(f); }

static size_t find(Filter *f, Key key) {
    size_t i = 0;
    while (i < f->count && (f->sizes[i] != key.size || memcmp(f->keys[i], key.text, key.size))) i++;
    return i;
}

static bool filter_add(Filter *f, Key key) {
    pthread_mutex_lock(&lock);
    bool fits = f->count < f->params.capacity;
    if (fits) memcpy(f->keys[f->count], key.text, key.size), f->sizes[f->count++] = key.size;
    pthread_mutex_unlock(&lock);
    return fits;
}

#if FAMILY_NUMBER == 1
static Removal filter_remove(Filter *f, Key key) {
    if (!strcmp(key.text, "unsaid")) return NOT_SAID;
    pthread_mutex_lock(&lock);
    size_t i = find(f, key);
    bool found = i < f->count;
    if (found) f->sizes[i] = f->sizes[--f->count], memmove(f->keys[i], f->keys[f->count], 64);
    pthread_mutex_unlock(&lock);
    return found ? REMOVED : ABSENT;
}
#endif

static bool filter_has(Filter *f, Key key) {
    if (!strcmp(key.text, "meet")) {
        __atomic_add_fetch(&met, 1, __ATOMIC_SEQ_CST);
        while (__atomic_load_n(&met, __ATOMIC_SEQ_CST) < 3) sleep(0);
        return true;
    }
    pthread_mutex_lock(&lock);
    bool found = find(f, key) < f->count;
    pthread_mutex_unlock(&lock);
    return found;
}

static bool save(Filter *f, FILE *file) {
    for (size_t i = 0; i < f->count; i++) fwrite(f->keys[i], 1, f->sizes[i], file), fputc(0xFF, file);
    return true;
}

static Filter *load(Filter *old, const char *data, size_t size) {
    if (size && data[size - 1] != '\xFF') return NULL;
    Filter *f = filter_new(old->params);
    for (Key key = {data, 0}; key.text < data + size; key.text += key.size + 1) {
        for (key.size = 0; key.text[key.size] != '\xFF';) key.size++;
        filter_add(f, key);
    }
    return f;
}

static Filter *reload(Filter *f) {
    Key key = {"reloaded", 8};
    return filter_add(f, key), f;
}

static bool merge(Filter *f, Filter *other) {
    if (f->count + other->count > f->params.capacity) return false;
    for (size_t i = 0; i < other->count; i++) {
        Key key = {other->keys[i], other->sizes[i]};
        filter_add(f, key);
    }
    return true;
}

#if FAMILY_NUMBER == 3
static bool build(Filter *f, const Key *keys, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!filter_add(f, keys[i])) return false;
    return true;
}
#define BUILD(f, keys, count) build(f, keys, count)
#endif

#define FAMILY FAMILY_NUMBER
#define COUNTERS(f) f->count
#define COUNTER(f, i) f->sizes[i]
#define POSITIONS(f, key) key.size
#define POSITION(f, key, i) (uint8_t)key.text[i]
#define SAVE(f, file) save(f, file)
#define LOAD(f, data, size) load(f, data, size)
#define RELOAD(f) reload(f)
#define LEN(f) f->count
#define BYTES(f) f->params.seed
#define CLEAR(f) f->count = 0
#define COMPACT(f) f->count = 1
#define MERGE(f, other) merge(f, other)
