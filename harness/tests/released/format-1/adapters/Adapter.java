// A bloomcheck adapter for Java 17 or later. Change the marked part, then run:
//
//     bloomcheck audit -- java -cp my-filter.jar Adapter.java

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.util.*;

public class Adapter {
    // ---- Change from here -----------------------------------------------------------------------

    static final Map<String, Object> HELLO = Map.of(
        // "keys", "integer",      // keys are decimal, up to 2^64 - 1: use Long.parseUnsignedLong
        // "duplicates", false,    // never add a key that is held
        // "remove_absent", false, // remove only keys that are held
        "name", "my-filter 1.0",
        "sizing", "rate"); // params has capacity and rate; or "capacity"; or "shape": m and k

    /** Your filter. As written, a multiset stands in for it. */
    static class Filter extends OptionalOps {
        Map<String, Integer> inner;

        /**
         * An empty filter. Seed what you can with params.seed().
         * Throw IllegalArgumentException for a size that the library cannot take.
         */
        Filter(Params params) {
            inner = new HashMap<>();
        }

        /** False if the library said that it did not take the key. */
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
        // long[] counters() { return inner.counters(); }
        // long[] positions(String key) { return inner.probes(key); }
        // long len() { return inner.size(); }
        // void reload() throws Exception { inner = MyFilter.fromBytes(inner.toBytes()); }
        // void compact() { inner.shrink(); }
        // boolean merge(Filter other) { return inner.merge(other.inner); } // false if refused
    }

    // ---- to here. The rest speaks the protocol --------------------------------------------------

    /** The fields that "sizing" does not name are zero, and policy is null unless one is given. */
    record Params(int capacity, double rate, int m, int k, long seed, Map<?, ?> policy) {
        static Params of(Map<?, ?> json) {
            return new Params((int) number(json, "capacity"), number(json, "rate"),
                (int) number(json, "m"), (int) number(json, "k"), (long) number(json, "seed"),
                (Map<?, ?>) json.get("policy"));
        }

        static double number(Map<?, ?> json, String field) {
            return json.get(field) instanceof Double value ? value : 0;
        }
    }

    static class OptionalOps {
        long[] counters() throws Exception { throw new UnsupportedOperationException(); }
        long[] positions(String key) throws Exception { throw new UnsupportedOperationException(); }
        long len() throws Exception { throw new UnsupportedOperationException(); }
        void reload() throws Exception { throw new UnsupportedOperationException(); }
        void compact() throws Exception { throw new UnsupportedOperationException(); }
        boolean merge(Filter other) throws Exception { throw new UnsupportedOperationException(); }
    }

    static Filter filter;
    static Params params;

    public static void main(String[] args) throws IOException {
        // Answers keep the real standard output. Whatever the library prints goes to the log.
        // Java cannot redirect descriptor 1 itself, so silence any native code that writes to it.
        var answers = new FileOutputStream(FileDescriptor.out);
        System.setOut(System.err);
        var input = new BufferedReader(new InputStreamReader(System.in, UTF_8), 1 << 16);
        for (String line; (line = input.readLine()) != null; ) {
            var results = new ArrayList<Object>();
            for (Object op : (List<?>) new JsonReader(line).value()) {
                try {
                    results.add(run((List<?>) op));
                } catch (Throwable error) {
                    results.add(Map.of("error", error.toString()));
                }
            }
            var text = new StringBuilder();
            writeJson(results, text);
            answers.write(text.append('\n').toString().getBytes(UTF_8));
        }
        System.exit(0); // A library's threads must not keep the adapter alive.
    }

    static Object run(List<?> op) throws Exception {
        Object argument = op.size() > 1 ? op.get(1) : null;
        return switch ((String) op.get(0)) {
            case "hello" -> hello();
            case "new" -> create(Params.of((Map<?, ?>) argument));
            case "add" -> filter.add((String) argument) ? "added" : "refused";
            case "remove" -> {
                Boolean removed = filter.remove((String) argument);
                yield removed == null ? null : removed ? "removed" : "absent";
            }
            case "has" -> filter.has((String) argument);
            case "counters" -> filter.counters();
            case "positions" -> filter.positions((String) argument);
            case "len" -> filter.len();
            case "reload" -> { filter.reload(); yield "ok"; }
            case "compact" -> { filter.compact(); yield "ok"; }
            case "merge" -> merge((List<?>) argument) ? "ok" : "refused";
            default -> throw new UnsupportedOperationException("unknown op " + op.get(0));
        };
    }

    static Map<String, Object> hello() {
        var defined = Arrays.stream(Filter.class.getDeclaredMethods()).map(m -> m.getName()).toList();
        var optional = List.of("counters", "positions", "len", "reload", "compact", "merge");
        var hello = new TreeMap<>(HELLO);
        hello.put("protocol", 1);
        hello.put("ops", optional.stream().filter(defined::contains).toList());
        return hello;
    }

    static String create(Params given) throws Exception {
        filter = null;
        params = given;
        try {
            filter = new Filter(params);
            return "ok";
        } catch (IllegalArgumentException error) {
            System.err.println("unsupported: " + params + ": " + error.getMessage());
            return "unsupported";
        }
    }

    static boolean merge(List<?> keys) throws Exception {
        var other = new Filter(params);
        for (Object key : keys) {
            if (!other.add((String) key)) return false;
        }
        return filter.merge(other);
    }

    static void writeJson(Object value, StringBuilder out) {
        if (value instanceof String text) {
            out.append('"');
            for (char c : text.toCharArray()) {
                if (c < ' ' || c == '"' || c == '\\') out.append(String.format("\\u%04x", (int) c));
                else out.append(c);
            }
            out.append('"');
        } else if (value instanceof List<?> list) {
            out.append('[');
            for (int i = 0; i < list.size(); i++) writeJson(list.get(i), i > 0 ? out.append(',') : out);
            out.append(']');
        } else if (value instanceof Map<?, ?> map) {
            String before = "{";
            for (var field : map.entrySet()) {
                writeJson(field.getKey(), out.append(before));
                writeJson(field.getValue(), out.append(':'));
                before = ",";
            }
            out.append('}');
        } else {
            out.append(value instanceof long[] numbers ? Arrays.toString(numbers) : value);
        }
    }

    /** Reads the JSON that bloomcheck sends: arrays, objects, strings and numbers. */
    static class JsonReader {
        final String text;
        int at;

        JsonReader(String text) {
            this.text = text;
        }

        /** The next character that is not a space or a separator. */
        char peek() {
            while (" \t,:".indexOf(text.charAt(at)) >= 0) at++;
            return text.charAt(at);
        }

        Object value() {
            char first = peek();
            int start = at++;
            if (first == '"') return restOfString();
            if (first == '[') {
                var list = new ArrayList<Object>();
                while (peek() != ']') list.add(value());
                at++;
                return list;
            }
            if (first == '{') {
                var map = new HashMap<Object, Object>();
                while (peek() != '}') map.put(value(), value());
                at++;
                return map;
            }
            while (" \t,]}".indexOf(text.charAt(at)) < 0) at++;
            return Double.valueOf(text.substring(start, at));
        }

        /** Java's strings are UTF-16, so the halves of an escaped surrogate pair join up. */
        String restOfString() {
            var out = new StringBuilder();
            for (char c; (c = text.charAt(at++)) != '"'; ) {
                if (c != '\\') out.append(c);
                else if ((c = text.charAt(at++)) == 'u') out.append((char) Integer.parseInt(text, at, at += 4, 16));
                else out.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(c)));
            }
            return out.toString();
        }
    }
}
