// A bloomcheck adapter for Java 17 or later. Change the marked part, then run:
//
//     export CLASSPATH=my-filter.jar:.
//     javac Adapter.java Protocol.java && bloomcheck audit -- java Adapter

// ---- Change from here ---------------------------------------------------------------------------

import java.util.*;

/** Your filter. As written, a multiset stands in for it. */
class Adapter extends Protocol {
    static final Map<String, Object> HELLO = Map.of(
        // "family", "insert-only", // it has no remove; or "static": build, and no add or remove
        // "grows", true,           // capacity is only where it starts
        // "keys", "integer",       // keys are decimal, up to 2^64 - 1: use Long.parseUnsignedLong
        // "duplicates", false,     // never add a key that is held
        // "remove_absent", false,  // remove only keys that are held
        "name", "my-filter 1.0",
        "sizing", "rate"); // params has capacity and rate; or "capacity"; or "shape": m and k

    /** Whether the library lets threads share one filter. */
    static final boolean THREAD_SAFE = false;

    Map<String, Integer> inner;

    /**
     * An empty filter. Seed what you can with params.seed().
     * Throw IllegalArgumentException for a size that the library cannot take.
     */
    Adapter(Params params) {
        inner = new HashMap<>();
    }

    /** False if the library said that it did not take the key. "Already there" is true. */
    boolean add(String key) {
        inner.merge(key, 1, Integer::sum);
        return true;
    }

    /** True for removed, false for absent, null if the library does not say. */
    Boolean remove(String key) {
        Integer copies = inner.remove(key);
        if (copies != null && copies > 1) inner.put(key, copies - 1);
        return copies != null;
    }

    boolean has(String key) {
        return inner.containsKey(key);
    }

    // Optional. Each one that you define is used.
    // boolean build(List<String> keys) { return inner.populate(keys); } // if static
    // long[] counters() { return inner.counters(); }
    // long[] positions(String key) { return inner.probes(key); }
    // long len() { return inner.size(); }
    // long bytes() { return inner.bitCount() / 8; }
    // void clear() { inner.clear(); }
    // void compact() { inner.shrink(); }
    // void reload() throws Exception { inner = MyFilter.fromBytes(inner.toBytes()); }
    // byte[] save() throws Exception { return inner.toBytes(); }
    // void load(byte[] saved) throws Exception { inner = MyFilter.fromBytes(saved); }
    // boolean merge(Adapter other) { return inner.merge(other.inner); } // false if refused
}

// ---- to here ------------------------------------------------------------------------------------
