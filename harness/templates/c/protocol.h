// bloomcheck's adapter protocol. Nothing here needs changing: your filter goes in adapter.c.

#include <time.h>
#include <unistd.h>

#include "wire.h"

#define DELETABLE 1
#define INSERT_ONLY 2
#define STATIC 3

#if FAMILY < DELETABLE || FAMILY > STATIC
#error "FAMILY is DELETABLE, INSERT_ONLY or STATIC"
#elif (FAMILY == STATIC) != defined(BUILD)
#error "define BUILD if FAMILY is STATIC, and only then"
#elif defined(SAVE) != defined(LOAD)
#error "define both SAVE and LOAD, or neither"
#endif

#if FAMILY != DELETABLE
#define filter_remove(f, key) (fail("this family has no remove"), NOT_SAID)
#endif
#if FAMILY == STATIC
#define filter_add(f, key) (fail("this family has no add"), false)
#else
#define BUILD(f, keys, count) (fail("this family has no build"), false)
#endif

static Filter *the_filter;
static Params the_params;

static const char OPTIONAL_OPS[] =
#ifdef COUNTERS
    "\"counters\","
#endif
#ifdef POSITIONS
    "\"positions\","
#endif
#ifdef LEN
    "\"len\","
#endif
#ifdef BYTES
    "\"bytes\","
#endif
#ifdef RELOAD
    "\"reload\","
#endif
#ifdef COMPACT
    "\"compact\","
#endif
#ifdef CLEAR
    "\"clear\","
#endif
#ifdef MERGE
    "\"merge\","
#endif
#ifdef SAVE
    "\"save\","
#endif
#ifdef THREAD_SAFE
    "\"parallel\","
#endif
    "\"bulk\"";

static const char OK_ANSWER[] = "\"ok\"", REFUSED_ANSWER[] = "\"refused\"";

// An add, a remove or a has.
static const char *run_on_key(const char *op, Key key) {
    if (*op == 'h') return filter_has(the_filter, key) ? "true" : "false";
    if (*op == 'a') return filter_add(the_filter, key) ? "\"added\"" : REFUSED_ANSWER;
    Removal removal = filter_remove(the_filter, key);
    return removal == NOT_SAID ? "null" : removal == REMOVED ? "\"removed\"" : "\"absent\"";
}

// False if there is no filter to take the place of the current one.
static inline bool replace_filter(Filter *loaded) {
    if (!loaded) return false;
    if (loaded != the_filter) filter_free(the_filter);
    the_filter = loaded;
    return true;
}

#ifdef THREAD_SAFE
#include <pthread.h>
#include <sched.h>

typedef struct { const char *op, *result; Key key; } Call;
typedef struct { pthread_t thread; Call *calls; size_t count; } Worker;

static size_t workers_awaited;

static void *run_worker(void *argument) {
    Worker *worker = (Worker *)argument;
    Key *refused = (Key *)resized(NULL, worker->count + 1, sizeof(Key));
    size_t refusals = 0;
    // Spinning starts the threads closer together than waking them would.
    __atomic_sub_fetch(&workers_awaited, 1, __ATOMIC_SEQ_CST);
    for (size_t spins = 0; __atomic_load_n(&workers_awaited, __ATOMIC_SEQ_CST); spins++)
        if (spins > 200000) sched_yield();
    for (size_t c = 0; c < worker->count; c++) {
        Call *call = &worker->calls[c];
        for (size_t i = 0; *call->op == 'r' && !call->result && i < refusals; i++) {
            if (refused[i].size != call->key.size) continue;
            if (memcmp(refused[i].text, call->key.text, call->key.size)) continue;
            refused[i] = refused[--refusals];
            call->result = "\"skipped\"";
        }
        if (!call->result) call->result = run_on_key(call->op, call->key);
        if (call->result == REFUSED_ANSWER) refused[refusals++] = call->key;
    }
    free(refused);
    return NULL;
}

static void read_calls(Worker *worker) {
    memset(worker, 0, sizeof *worker);
    for (; take('['); skip_rest(']')) {
        worker->calls = (Call *)with_room(worker->calls, worker->count, sizeof(Call));
        Call *call = &worker->calls[worker->count++];
        call->op = read_string().text;
        call->key = read_string();
        call->result = NULL;
    }
}

static const char *run_parallel(void) {
    Worker *workers = NULL;
    size_t count = 0;
    if (!take('[')) fail("expected lists of ops");
    for (; take('['); skip_rest(']')) {
        workers = (Worker *)with_room(workers, count, sizeof(Worker));
        read_calls(&workers[count++]);
    }
    skip_rest(']');
    workers_awaited = count;
    for (size_t w = 0; w < count; w++)
        if (pthread_create(&workers[w].thread, NULL, run_worker, &workers[w]))
            fail("cannot start a thread");
    for (size_t w = 0; w < count; w++) pthread_join(workers[w].thread, NULL);
    fputc('[', answers);
    for (size_t w = 0; w < count; w++) {
        fputs(w ? ",[" : "[", answers);
        for (size_t c = 0; c < workers[w].count; c++)
            fprintf(answers, c ? ",%s" : "%s", workers[w].calls[c].result);
        fputc(']', answers);
        free(workers[w].calls);
    }
    free(workers);
    return "]";
}
#endif

// 2^64 - 1 has 20 digits.
typedef struct { char text[21]; } Digits;

static Key numbered_key(uint64_t number, Digits *digits) {
    uint64_t x = ~number;
    for (int step = 0; step < 3; step++) x = (x ^ x >> 31) * 0x9e3779b97f4a7c15u;
    char *end = digits->text + sizeof digits->text - 1, *start = end;
    *end = '\0';
    do *--start = (char)('0' + x % 10); while (x /= 10);
    Key key = {start, (size_t)(end - start)};
    return key;
}

static uint64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

// What `bulk` counts for these keys.
static size_t run_on_keys(const char *verb, Key *keys, size_t count) {
    size_t n = 0;
    if (*verb == 'b') n = (BUILD(the_filter, keys, count)) ? count : 0;
    if (*verb == 'a') while (n < count && filter_add(the_filter, keys[n])) n++;
    if (*verb == 'r') for (; n < count; n++) (void)filter_remove(the_filter, keys[n]);
    if (*verb == 'h') for (size_t i = 0; i < count; i++) n += filter_has(the_filter, keys[i]);
    return n;
}

static const char *run_bulk(void) {
    const char *verb = read_string().text;
    uint64_t next = (uint64_t)read_number(), end = next + (uint64_t)read_number();
    uint64_t total = 0, spent = 0;
    size_t chunk = *verb == 'b' ? (size_t)(end - next) : 1024;
    Key *keys = (Key *)resized(NULL, chunk, sizeof(Key));
    Digits *digits = (Digits *)resized(NULL, chunk, sizeof(Digits));
    while (next < end) {
        size_t count = end - next < chunk ? (size_t)(end - next) : chunk;
        for (size_t i = 0; i < count; i++) keys[i] = numbered_key(next++, &digits[i]);
        uint64_t began = nanoseconds_now();
        size_t n = run_on_keys(verb, keys, count);
        spent += nanoseconds_now() - began;
        total += n;
        if (*verb == 'a' && n < count) break;
    }
    free(keys);
    free(digits);
    fprintf(answers, "[%ju,%ju", (uintmax_t)total, (uintmax_t)spent);
    return "]";
}

// The ops that an adapter has only if it defines their macros.
static const char *run_optional(const char *op) {
#ifdef COUNTERS
    if (!strcmp(op, "counters")) {
        fputc('[', answers);
        for (size_t i = 0, n = COUNTERS(the_filter); i < n; i++)
            fprintf(answers, i ? ",%jd" : "%jd", (intmax_t)(COUNTER(the_filter, i)));
        return "]";
    }
#endif
#ifdef POSITIONS
    if (!strcmp(op, "positions")) {
        Key key = read_string();
        fputc('[', answers);
        for (size_t i = 0, n = POSITIONS(the_filter, key); i < n; i++)
            fprintf(answers, i ? ",%jd" : "%jd", (intmax_t)(POSITION(the_filter, key, i)));
        return "]";
    }
#endif
#ifdef LEN
    if (!strcmp(op, "len")) return fprintf(answers, "%jd", (intmax_t)(LEN(the_filter))), "";
#endif
#ifdef BYTES
    if (!strcmp(op, "bytes")) return fprintf(answers, "%jd", (intmax_t)(BYTES(the_filter))), "";
#endif
#ifdef RELOAD
    if (!strcmp(op, "reload")) {
        if (replace_filter(RELOAD(the_filter))) return OK_ANSWER;
        return "{\"error\": \"the filter could not be read back\"}";
    }
#endif
#ifdef COMPACT
    if (!strcmp(op, "compact")) {
        COMPACT(the_filter);
        return OK_ANSWER;
    }
#endif
#ifdef CLEAR
    if (!strcmp(op, "clear")) {
        CLEAR(the_filter);
        return OK_ANSWER;
    }
#endif
#ifdef MERGE
    if (!strcmp(op, "merge") && take('[')) {
        Filter *other = filter_new(the_params);
        bool merged = other != NULL;
        while (!take(']')) {
            Key key = read_string();
            merged = merged && filter_add(other, key);
            (void)key;
        }
        merged = merged && (MERGE(the_filter, other));
        if (other) filter_free(other);
        return merged ? OK_ANSWER : REFUSED_ANSWER;
    }
#endif
#ifdef SAVE
    if (!strcmp(op, "save")) {
        char *data = NULL;
        size_t size = 0;
        FILE *file = open_memstream(&data, &size);
        if (!file) fail("out of memory");
        bool saved = SAVE(the_filter, file);
        if (fclose(file)) fail("out of memory");
        if (saved) fputc('"', answers), write_base64(data, size);
        free(data);
        return saved ? "\"" : "{\"error\": \"the filter could not be saved\"}";
    }
    if (!strcmp(op, "load")) {
        // A filter may go on using the bytes that it was loaded from.
        static char *in_use;
        size_t size;
        char *data = read_base64(&size);
        if (!replace_filter(LOAD(the_filter, data, size))) return free(data), REFUSED_ANSWER;
        free(in_use);
        in_use = data;
        return OK_ANSWER;
    }
#endif
#ifdef THREAD_SAFE
    if (!strcmp(op, "parallel")) return run_parallel();
#endif
    (void)op;
    return "{\"error\": \"unknown op\"}";
}

// Runs an op, and returns its result, or the end of one that it has begun to write.
/* GCC and Clang tell in different ways whether the build has the address sanitizer. */
#if defined(__SANITIZE_ADDRESS__)
#define CHECKS "\"sanitizer\""
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CHECKS "\"sanitizer\""
#endif
#endif
#ifndef CHECKS
#define CHECKS ""
#endif

static const char *run_op(const char *op) {
    if (!strcmp(op, "hello")) {
        static const char *const families[] = {"deletable", "insert-only", "static"};
        fprintf(answers, "{\"protocol\": 1, \"family\": \"%s\", \"ops\": [%s], \"checks\": [%s], %s",
                families[FAMILY - 1], OPTIONAL_OPS, CHECKS, HELLO);
        return "}";
    }
    if (!strcmp(op, "new")) {
        if (the_filter) filter_free(the_filter);
        the_params = read_params();
        srand(the_params.seed);
        the_filter = filter_new(the_params);
        return the_filter ? OK_ANSWER : "\"unsupported\"";
    }
    if (!the_filter) return "{\"error\": \"there is no filter\"}";
    if (!strcmp(op, "has") || !strcmp(op, "add") || !strcmp(op, "remove"))
        return run_on_key(op, read_string());
    if (!strcmp(op, "build")) {
        size_t count;
        Key *keys = read_strings(&count);
        bool built = BUILD(the_filter, keys, count);
        free(keys);
        return built ? OK_ANSWER : REFUSED_ANSWER;
    }
    return strcmp(op, "bulk") ? run_optional(op) : run_bulk();
}

int main(void) {
    // Answers keep the real standard output. Whatever the library prints goes to the log.
    static char buffer[1 << 20];
    answers = fdopen(dup(STDOUT_FILENO), "w");
    if (!answers || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) fail("cannot redirect standard output");
    setvbuf(answers, buffer, _IOFBF, sizeof buffer);
    setvbuf(stdout, NULL, _IOLBF, 0);  // So that the log has what was printed before a crash.

    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        at = line;
        if (!take('[')) fail("expected an array of ops");
        fputc('[', answers);
        for (bool first = true; take('['); first = false) {
            if (!first) fputc(',', answers);
            fputs(run_op(read_string().text), answers);
            skip_rest(']');
        }
        fputs("]\n", answers);
        fflush(answers);
    }
    if (the_filter) filter_free(the_filter);
    free(line);
    return 0;
}
