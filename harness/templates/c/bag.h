// A multiset, so that the adapter runs as written. Delete this file once your library is in.

#include <search.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct { void *tree; } Bag;
typedef struct { const char *text; size_t size, copies; } BagItem;

static int bag_compare(const void *left, const void *right) {
    const BagItem *a = (const BagItem *)left, *b = (const BagItem *)right;
    if (a->size != b->size) return a->size < b->size ? -1 : 1;
    return memcmp(a->text, b->text, a->size);
}

static BagItem *bag_find(Bag *bag, const char *text, size_t size) {
    BagItem wanted = {text, size, 0};
    BagItem **found = (BagItem **)tfind(&wanted, &bag->tree, bag_compare);
    return found ? *found : NULL;
}

static void bag_drop(Bag *bag, BagItem *item) {
    tdelete(item, &bag->tree, bag_compare);
    free(item);
}

static Bag *bag_new(void) { return (Bag *)calloc(1, sizeof(Bag)); }

static void bag_free(Bag *bag) {
    while (bag->tree) bag_drop(bag, *(BagItem **)bag->tree);
    free(bag);
}

static bool bag_add(Bag *bag, const char *text, size_t size) {
    BagItem *item = bag_find(bag, text, size);
    if (!item) {
        if (!(item = (BagItem *)calloc(1, sizeof(BagItem) + size))) abort();
        item->text = (const char *)memcpy(item + 1, text, size);
        item->size = size;
        if (!tsearch(item, &bag->tree, bag_compare)) abort();
    }
    item->copies++;
    return true;
}

static bool bag_remove(Bag *bag, const char *text, size_t size) {
    BagItem *item = bag_find(bag, text, size);
    if (!item) return false;
    if (--item->copies == 0) bag_drop(bag, item);
    return true;
}

static bool bag_has(Bag *bag, const char *text, size_t size) {
    return bag_find(bag, text, size) != NULL;
}
