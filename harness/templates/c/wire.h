// The JSON and base64 of bloomcheck's protocol. Nothing here needs changing.
// Functions are inline so that a compiler does not warn of those that an adapter has no use for.

#include <stdio.h>
#include <string.h>

static FILE *answers;
static char *at;  // The unread part of the line.

static inline void fail(const char *why) {
    fprintf(stderr, "adapter: %s\n", why);
    exit(2);
}

static inline void *resized(void *array, size_t count, size_t each) {
    array = count > SIZE_MAX / each ? NULL : realloc(array, count * each);
    if (!array) fail("out of memory");
    return array;
}

// Makes room for one more in an array of `count`, which doubles whenever it is full.
static inline void *with_room(void *array, size_t count, size_t each) {
    return count & (count - 1) ? array : resized(array, count ? 2 * count : 1, each);
}

// Takes `c` if it is the next character that is not a space or a separator.
static inline bool take(char c) {
    while (*at == ' ' || *at == ',' || *at == ':' || *at == '\t') at++;
    if (*at == '\0') fail("a line ends too early");
    return *at == c ? at++, true : false;
}

static inline double read_number(void) {
    if (take('"')) fail("expected a number");
    return strtod(at, &at);
}

static inline unsigned long read_hex(void) {
    char digits[5] = {0};
    if (strnlen(at, 4) < 4) fail("a line ends too early");
    memcpy(digits, at, 4);
    at += 4;
    return strtoul(digits, NULL, 16);
}

// Turns what follows a backslash into UTF-8 at `out`, and returns the end of that.
static inline char *unescape(char *out) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    char letter = *at++;
    if (letter != 'u') {
        const char *found = (const char *)memchr(letters, letter, sizeof letters - 1);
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
static inline Key read_string(void) {
    if (!take('"')) fail("expected a string");
    char *start = at, *out = at;
    for (char c; (c = *at++) != '"';) {
        if (c == '\0') fail("a line ends too early");
        if (c == '\\') out = unescape(out);
        else *out++ = c;
    }
    *out = '\0';
    Key key = {start, (size_t)(out - start)};
    return key;
}

// The caller frees the array.
static inline Key *read_strings(size_t *count) {
    Key *keys = NULL;
    if (!take('[')) fail("expected a list of keys");
    for (*count = 0; !take(']'); ++*count) {
        keys = (Key *)with_room(keys, *count, sizeof(Key));
        keys[*count] = read_string();
    }
    return keys;
}

// Skips to just past the bracket that closes the current array or object.
static inline void skip_rest(char bracket) {
    while (!take(bracket)) {
        if (take('[')) skip_rest(']');
        else if (take('{')) skip_rest('}');
        else if (*at == '"') read_string();
        else at++;
    }
}

static inline Params read_params(void) {
    Params params = {0, 0, 0, 0, 0};
    if (!take('{')) fail("expected params");
    while (!take('}')) {
        const char *field = read_string().text;
        if (take('{')) {  // A policy, which a filter with fixed rules has no use for.
            skip_rest('}');
            continue;
        }
        double value = read_number();
        if (!strcmp(field, "capacity")) params.capacity = (size_t)value;
        if (!strcmp(field, "rate")) params.rate = value;
        if (!strcmp(field, "m")) params.m = (size_t)value;
        if (!strcmp(field, "k")) params.k = (size_t)value;
        if (!strcmp(field, "seed")) params.seed = (uint32_t)value;
    }
    return params;
}

#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// The caller frees the bytes. They are aligned, as a loader that casts them expects.
static inline char *read_base64(size_t *size) {
    static const char digits[] = BASE64_DIGITS;
    Key text = read_string();
    char *data = (char *)resized(NULL, text.size + 1, 1);
    uint32_t bits = 0;
    *size = 0;
    for (size_t i = 0; i < text.size && text.text[i] != '='; i++) {
        const char *digit = (const char *)memchr(digits, text.text[i], 64);
        if (!digit) fail("expected base64");
        bits = bits << 6 | (uint32_t)(digit - digits);
        if (i % 4) data[(*size)++] = (char)(bits >> (6 - i % 4 * 2));
    }
    return data;
}

static inline void write_base64(const char *data, size_t size) {
    for (size_t i = 0; i < size; i += 3) {
        uint32_t bits = 0;
        for (size_t j = i; j < i + 3; j++) bits = bits << 8 | (j < size ? (uint8_t)data[j] : 0);
        for (size_t j = 0; j < 4; j++)
            fputc(i + j > size ? '=' : BASE64_DIGITS[bits >> (18 - 6 * j) & 63], answers);
    }
}
