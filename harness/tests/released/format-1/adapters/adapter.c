// A bloomcheck adapter for POSIX systems. Change the marked part, then run:
//
//     cc -O2 -o adapter adapter.c && bloomcheck audit -- ./adapter

#define _XOPEN_SOURCE 700
#include <search.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The fields that "sizing" does not name are zero.
typedef struct { size_t capacity, m, k; double rate; uint32_t seed; } Params;
// UTF-8 with a zero after it. It may hold zeros too, so pass its size on.
typedef struct { const char *text; size_t size; } Key;
typedef enum { ABSENT, REMOVED, NOT_SAID } Removal;

// ---- Change from here ---------------------------------------------------------------------------

// Include your library in place of these lines. As written, a multiset stands in for it.
#define STAND_IN
typedef struct Bag Bag;
static Bag *bag_new(void);
static void bag_free(Bag *bag);
static size_t bag_change(Bag *bag, Key key, int by);

typedef Bag Filter;

static const char HELLO[] =
    // "\"keys\": \"integer\","     // keys are decimal, up to 2^64 - 1: use strtoull
    // "\"duplicates\": false,"     // never add a key that is held
    // "\"remove_absent\": false,"  // remove only keys that are held
    "\"name\": \"my-filter 1.0\","
    "\"sizing\": \"rate\"";  // params has capacity and rate; or "capacity"; or "shape": m and k

// NULL for a size that the library cannot take. Seed what you can with params.seed.
static Filter *filter_new(Params params) { (void)params; return bag_new(); }
static void filter_free(Filter *f) { bag_free(f); }
// False if the library said that it did not take the key.
static bool filter_add(Filter *f, Key key) { bag_change(f, key, +1); return true; }
// NOT_SAID if the library does not say whether it found the key.
static Removal filter_remove(Filter *f, Key key) {
    return bag_change(f, key, -1) ? REMOVED : ABSENT;
}
static bool filter_has(Filter *f, Key key) { return bag_change(f, key, 0) > 0; }

// Optional. Each one that you define is used. The first four go in pairs.
// #define COUNTERS(f) my_size(f)  // how many there are
// #define COUNTER(f, i) my_counter(f, i)
// #define POSITIONS(f, key) my_hashes(f)  // how many there are, repeats included
// #define POSITION(f, key, i) my_probe(f, key.text, key.size, i)
// #define LEN(f) my_count(f)
// #define RELOAD(f) my_load(my_save(f))  // a new filter, or NULL for an error
// #define COMPACT(f) my_shrink(f)
// #define MERGE(f, other) my_merge(f, other)  // false if refused

// ---- to here. The rest speaks the protocol ------------------------------------------------------

static FILE *answers;
static char *at;  // The unread part of the line.
static Filter *filter;
static Params params;

static void fail(const char *why) {
    fprintf(stderr, "adapter: %s\n", why);
    exit(2);
}

// Takes `c` if it is the next character that is not a space or a separator.
static bool take(char c) {
    while (*at == ' ' || *at == ',' || *at == ':' || *at == '\t') at++;
    if (*at == '\0') fail("a line ends too early");
    return *at == c ? at++, true : false;
}

static unsigned long read_hex(void) {
    char digits[5] = {0};
    if (strnlen(at, 4) < 4) fail("a line ends too early");
    memcpy(digits, at, 4);
    at += 4;
    return strtoul(digits, NULL, 16);
}

// Turns what follows a backslash into UTF-8 at `out`, and returns the end of that.
static char *unescape(char *out) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    char letter = *at++;
    if (letter != 'u') {
        const char *found = memchr(letters, letter, sizeof letters - 1);
        if (!found) fail("an unknown escape");
        *out++ = meanings[found - letters];
        return out;
    }
    unsigned long code = read_hex();
    if (code >> 10 == 0xD800 >> 10 && at[0] == '\\' && at[1] == 'u') {
        at += 2;
        code = 0x10000 + ((code & 0x3FF) << 10) + (read_hex() & 0x3FF);
    }
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more--) *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

// Decodes a string in place, which works because no escape is shorter than its meaning.
static Key read_string(void) {
    if (!take('"')) fail("expected a string");
    char *start = at, *out = at;
    for (char c; (c = *at++) != '"';) {
        if (c == '\0') fail("a line ends too early");
        if (c == '\\') out = unescape(out);
        else *out++ = c;
    }
    *out = '\0';
    return (Key){start, (size_t)(out - start)};
}

// Skips to just past the bracket that closes the current array or object.
static void skip_rest(char bracket) {
    while (!take(bracket)) {
        if (take('[')) skip_rest(']');
        else if (take('{')) skip_rest('}');
        else if (*at == '"') read_string();
        else at++;
    }
}

static Params read_params(void) {
    Params read = {0};
    if (!take('{')) fail("expected params");
    while (!take('}')) {
        const char *field = read_string().text;
        if (take('{')) {  // A policy, which a filter with fixed rules has no use for.
            skip_rest('}');
            continue;
        }
        double value = strtod(at, &at);
        if (!strcmp(field, "capacity")) read.capacity = (size_t)value;
        if (!strcmp(field, "rate")) read.rate = value;
        if (!strcmp(field, "m")) read.m = (size_t)value;
        if (!strcmp(field, "k")) read.k = (size_t)value;
        if (!strcmp(field, "seed")) read.seed = (uint32_t)value;
    }
    return read;
}

// Each op with a comma before it.
static const char OPTIONAL_OPS[] = ""
#ifdef COUNTERS
    ",\"counters\""
#endif
#ifdef POSITIONS
    ",\"positions\""
#endif
#ifdef LEN
    ",\"len\""
#endif
#ifdef RELOAD
    ",\"reload\""
#endif
#ifdef COMPACT
    ",\"compact\""
#endif
#ifdef MERGE
    ",\"merge\""
#endif
    ;

// Runs an op, and returns its result, or the end of one that it has begun to write.
static const char *run(const char *op) {
    if (!strcmp(op, "hello")) {
        const char *ops = OPTIONAL_OPS + (OPTIONAL_OPS[0] == ',');
        fprintf(answers, "{\"protocol\": 1, \"ops\": [%s], %s", ops, HELLO);
        return "}";
    }
    if (!strcmp(op, "new")) {
        if (filter) filter_free(filter);
        params = read_params();
        srand(params.seed);
        filter = filter_new(params);
        return filter ? "\"ok\"" : "\"unsupported\"";
    }
    if (!filter) return "{\"error\": \"there is no filter\"}";
    if (!strcmp(op, "has")) return filter_has(filter, read_string()) ? "true" : "false";
    if (!strcmp(op, "add")) return filter_add(filter, read_string()) ? "\"added\"" : "\"refused\"";
    if (!strcmp(op, "remove")) {
        Removal removal = filter_remove(filter, read_string());
        return removal == NOT_SAID ? "null" : removal == REMOVED ? "\"removed\"" : "\"absent\"";
    }
#ifdef COUNTERS
    if (!strcmp(op, "counters")) {
        fputc('[', answers);
        for (size_t i = 0, n = COUNTERS(filter); i < n; i++)
            fprintf(answers, i ? ",%jd" : "%jd", (intmax_t)(COUNTER(filter, i)));
        return "]";
    }
#endif
#ifdef POSITIONS
    if (!strcmp(op, "positions")) {
        Key key = read_string();
        fputc('[', answers);
        for (size_t i = 0, n = POSITIONS(filter, key); i < n; i++)
            fprintf(answers, i ? ",%jd" : "%jd", (intmax_t)(POSITION(filter, key, i)));
        return "]";
    }
#endif
#ifdef LEN
    if (!strcmp(op, "len")) {
        fprintf(answers, "%jd", (intmax_t)(LEN(filter)));
        return "";
    }
#endif
#ifdef RELOAD
    if (!strcmp(op, "reload")) {
        Filter *loaded = RELOAD(filter);
        if (!loaded) return "{\"error\": \"the filter could not be read back\"}";
        if (loaded != filter) filter_free(filter);
        filter = loaded;
        return "\"ok\"";
    }
#endif
#ifdef COMPACT
    if (!strcmp(op, "compact")) {
        COMPACT(filter);
        return "\"ok\"";
    }
#endif
#ifdef MERGE
    if (!strcmp(op, "merge") && take('[')) {
        Filter *other = filter_new(params);
        bool merged = other != NULL;
        while (!take(']')) {
            Key key = read_string();
            merged = merged && filter_add(other, key);
        }
        merged = merged && (MERGE(filter, other));
        if (other) filter_free(other);
        return merged ? "\"ok\"" : "\"refused\"";
    }
#endif
    return "{\"error\": \"unknown op\"}";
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
            fputs(run(read_string().text), answers);
            skip_rest(']');
        }
        fputs("]\n", answers);
        fflush(answers);
    }
    if (filter) filter_free(filter);
    free(line);
    return 0;
}

#ifdef STAND_IN
struct Bag { void *tree; };
typedef struct { Key key; size_t copies; char text[]; } Item;

static int compare_keys(const void *left, const void *right) {
    const Key *a = left, *b = right;
    if (a->size != b->size) return a->size < b->size ? -1 : 1;
    return memcmp(a->text, b->text, a->size);
}

static Bag *bag_new(void) { return calloc(1, sizeof(Bag)); }

static void bag_drop(Bag *bag, Item *item) {
    tdelete(item, &bag->tree, compare_keys);
    free(item);
}

static void bag_free(Bag *bag) {
    while (bag->tree) bag_drop(bag, *(Item **)bag->tree);
    free(bag);
}

// Adds or takes one copy of a key, and returns how many there were before.
static size_t bag_change(Bag *bag, Key key, int by) {
    Item **found = tfind(&key, &bag->tree, compare_keys);
    size_t before = found ? (*found)->copies : 0;
    if (found) {
        if (((*found)->copies += by) == 0) bag_drop(bag, *found);
    } else if (by > 0) {
        Item *item = malloc(sizeof(Item) + key.size);
        if (!item) fail("out of memory");
        item->key = (Key){memcpy(item->text, key.text, key.size), key.size};
        item->copies = 1;
        if (!tsearch(item, &bag->tree, compare_keys)) fail("out of memory");
    }
    return before;
}
#endif
