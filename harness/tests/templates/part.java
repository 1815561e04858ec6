import static java.nio.charset.StandardCharsets.*;

import java.util.*;
import java.util.concurrent.Phaser;

class Adapter extends Protocol {
    static final Map<String, Object> HELLO =
        Map.of("name", "list", "sizing", "rate", "grows", true, "family", System.getenv("FAMILY"));
    static final boolean THREAD_SAFE = true;

    static {
        System.out.println("noise");
    }

    final Params params;
    /** A character for each byte of a key. */
    final List<String> keys = new Vector<>();
    final Phaser met = new Phaser(3);

    Adapter(Params params) {
        if (params.rate() > 0.5) throw new IllegalArgumentException("rate");
        this.params = params;
    }

    static String raw(String key) { return new String(key.getBytes(UTF_8), ISO_8859_1); }

    synchronized boolean append(List<String> more) {
        return keys.size() + more.size() <= params.capacity() && (keys.addAll(more) || true);
    }

    boolean has(String key) {
        if (key.equals("throw")) throw new IllegalStateException("a \"fault\"\n\uD800");
        return key.equals("meet") ? met.arriveAndAwaitAdvance() > 0 : keys.contains(raw(key));
    }

    void load(byte[] saved) {
        var parts = new ArrayList<>(List.of(new String(saved, ISO_8859_1).split("\u00FF", -1)));
        if (!parts.remove(parts.size() - 1).isEmpty()) throw new IllegalStateException("cut short");
        clear();
        append(parts);
    }

    boolean add(String key) { return build(List.of(key)); }
    Boolean remove(String key) { return key.equals("unsaid") ? null : keys.remove(raw(key)); }
    boolean build(List<String> list) { return append(list.stream().map(Adapter::raw).toList()); }
    long[] counters() { return keys.stream().mapToLong(String::length).toArray(); }
    long[] positions(String key) { return raw(key).chars().asLongStream().toArray(); }
    long len() { return keys.size(); }
    long bytes() { return params.seed(); }
    void clear() { keys.clear(); }
    void compact() { keys.subList(1, keys.size()).clear(); }
    void reload() { add("reloaded"); }
    byte[] save() { return keys.stream().reduce("", (all, key) -> all + key + "\u00FF").getBytes(ISO_8859_1); }
    boolean merge(Adapter other) { return append(other.keys); }
}
