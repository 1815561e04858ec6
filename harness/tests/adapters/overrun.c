/* An adapter with two faults that only a sanitizer sees. It takes one op to a line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *table;

static int look_up(void) {
    return table[16]; /* first fault */
}

static void insert(const char *key) {
    memcpy(table, key, strlen(key)); /* second fault */
}

int main(void) {
    static char line[256];
    table = calloc(16, 1);
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "\"hello\"")) {
            puts("[{\"protocol\":1,\"sizing\":\"rate\"}]");
        } else if (strstr(line, "\"has\"")) {
            puts(look_up() ? "[true]" : "[false]");
        } else if (strstr(line, "\"add\"")) {
            insert(line);
            puts("[\"added\"]");
        } else {
            puts("[\"ok\"]");
        }
        fflush(stdout);
    }
}
