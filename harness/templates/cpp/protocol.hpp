// bloomcheck's adapter protocol. Nothing here needs changing: your filter goes in adapter.cpp.

#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <type_traits>
#include <unordered_map>
#include <vector>

// GCC and Clang tell in different ways whether the build has the address sanitizer.
#if defined(__SANITIZE_ADDRESS__)
#define BLOOMCHECK_CHECKS "\"sanitizer\""
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define BLOOMCHECK_CHECKS "\"sanitizer\""
#endif
#endif
#ifndef BLOOMCHECK_CHECKS
#define BLOOMCHECK_CHECKS ""
#endif

namespace bloomcheck {

using Keys = std::vector<std::string>;

// What an adapter inherits. A method here stands for one that it does not define.
struct Defaults {
    struct Hello {
        std::string name, sizing, family = "deletable", keys = "text";
        bool grows = false, duplicates = true, remove_absent = true, thread_safe = false;
    };

    // The fields that `sizing` does not name are zero.
    struct Params {
        size_t capacity = 0, m = 0, k = 0;
        double rate = 0;
        uint32_t seed = 0;
    };

    bool add(const std::string &) { undefined(); }
    std::optional<bool> remove(const std::string &) { undefined(); }
    bool build(const Keys &) { undefined(); }
    std::vector<int64_t> counters() { undefined(); }
    std::vector<int64_t> positions(const std::string &) { undefined(); }
    int64_t len() { undefined(); }
    int64_t bytes() { undefined(); }
    void clear() { undefined(); }
    void compact() { undefined(); }
    void reload() { undefined(); }
    std::string save() { undefined(); }
    bool load(const std::string &) { undefined(); }
    bool merge(Defaults &) { undefined(); }

private:
    [[noreturn]] static void undefined() { throw std::logic_error("the adapter has no such op"); }
};

[[noreturn]] inline void fail(const std::string &why) {
    std::fprintf(stderr, "adapter: %s\n", why.c_str());
    std::_Exit(2);
}

// The JSON that bloomcheck sends: a string, a number, or a list. An object is a list in which
// names and values alternate.
struct Json {
    std::string text;
    double number = 0;
    std::vector<Json> items;

    const Json &operator[](size_t index) const { return items.at(index); }

    Keys strings() const {
        Keys all;
        for (const Json &item : items) all.push_back(item.text);
        return all;
    }

    explicit Json(char *&at) {
        char first = peek(at);
        if (first == '[' || first == '{') {
            for (at++; peek(at) != ']' && *at != '}';) items.emplace_back(at);
            at++;
        } else if (first == '"') {
            for (at++; *at != '"';) {
                if (*at == '\\') unescape(++at);
                else text += next(at);
            }
            at++;
        } else {
            const char *start = at;
            number = std::strtod(start, &at);
            if (at == start) fail("expected a list, a string or a number");
        }
    }

private:
    // The next character that is not a space or a separator.
    static char peek(char *&at) {
        while (*at == ' ' || *at == '\t' || *at == ',' || *at == ':') at++;
        return *at;
    }

    static char next(char *&at) {
        if (*at == '\0') fail("a line ends too early");
        return *at++;
    }

    static unsigned long hex(char *&at) {
        return std::stoul(std::string{next(at), next(at), next(at), next(at)}, nullptr, 16);
    }

    void unescape(char *&at) {
        if (char letter = next(at); letter != 'u') {
            using View = std::string_view;
            text += View("\"\\/\b\f\n\r\t").at(View("\"\\/bfnrt").find(letter));
            return;
        }
        unsigned long code = hex(at);
        if (code >> 10 == 0xD800 >> 10 && at[0] == '\\' && at[1] == 'u')
            code = 0x10000 + ((code & 0x3FF) << 10) + (hex(at += 2) & 0x3FF);
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        text += char("\0\xC0\xE0\xF0"[more] | code >> 6 * more);
        while (more--) text += char(0x80 | (code >> 6 * more & 0x3F));
    }
};

inline std::string json_string(std::string_view text) {
    std::string out = "\"";
    for (unsigned char c : text) {
        if (c == '"' || c == '\\') out += '\\';
        out += c < ' ' ? ' ' : char(c);
    }
    return out + '"';
}

template <class Items, class Show>
std::string json_list(const Items &items, Show show) {
    std::string out = "[";
    for (const auto &item : items) (out += out.size() > 1 ? "," : "") += show(item);
    return out + ']';
}

template <class Items>
std::string json_numbers(const Items &items) {
    return json_list(items, [](auto number) { return std::to_string(number); });
}

// The answer for the exception that is being handled.
inline std::string json_error() {
    std::string message = "an exception that is no std::exception";
    try {
        throw;
    } catch (const std::exception &error) {
        message = error.what();
    } catch (...) {
    }
    for (char &c : message) c = c & 0x80 ? '?' : c;  // It need not be UTF-8.
    return "{\"error\":" + json_string(message) + '}';
}

inline constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

inline std::string to_base64(const std::string &data) {
    std::string text;
    for (size_t i = 0, size = data.size(); i < size; i += 3) {
        uint32_t bits = 0;
        for (size_t j = i; j < i + 3; j++) bits = bits << 8 | (j < size ? uint8_t(data[j]) : 0);
        for (size_t j = 0; j < 4; j++)
            text += i + j > size ? '=' : base64_digits[bits >> (18 - 6 * j) & 63];
    }
    return text;
}

inline std::string from_base64(const std::string &text) {
    std::string data;
    for (size_t i = 0, bits = 0; i < text.size() && text[i] != '='; i++) {
        size_t digit = base64_digits.find(text[i]);
        if (digit >= 64) fail("expected base64");
        bits = bits << 6 | digit;
        if (i % 4) data += char(bits >> (6 - i % 4 * 2));
    }
    return data;
}

inline std::string numbered_key(uint64_t number) {
    uint64_t x = ~number;
    for (int step = 0; step < 3; step++) x = (x ^ x >> 31) * 0x9e3779b97f4a7c15u;
    return std::to_string(x);
}

// An inherited method has the type of a member of Defaults.
#define BLOOMCHECK_DEFINES(op) (!std::is_same_v<decltype(&Filter::op), decltype(&Defaults::op)>)

template <class Filter>
class Session {
public:
    // Answers each line of ops with a line of results, until the input ends.
    [[noreturn]] void serve() {
        // Answers keep the real standard output. Whatever the library prints goes to the log.
        FILE *answers = fdopen(dup(STDOUT_FILENO), "w");
        if (!answers || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) fail("cannot redirect the output");
        std::setvbuf(stdout, nullptr, _IOLBF, 0);
        char *line = nullptr;
        for (size_t room = 0; getline(&line, &room, stdin) > 0; std::fflush(answers)) {
            char *at = line;
            auto results = json_list(Json(at).items, [&](const Json &op) { return answer(op); });
            std::fputs((results += '\n').c_str(), answers);
        }
        std::_Exit(0);  // A library's threads must not keep the adapter alive.
    }

private:
    std::unique_ptr<Filter> filter;
    Defaults::Params params;
    std::string loaded;  // A filter may go on using the bytes that it was loaded from.

    static const char *ok_if(bool done) { return done ? "\"ok\"" : "\"refused\""; }

    std::string answer(const Json &op) {
        try {
            return run(op[0].text, op);
        } catch (...) {
            return json_error();
        }
    }

    std::string run(std::string_view name, const Json &op) {
        if (name == "hello") return hello();
        if (name == "new") return create(op[1]);
        if (!filter) throw std::logic_error("there is no filter");
        if (name == "has") return filter->has(op[1].text) ? "true" : "false";
        if (name == "add") return filter->add(op[1].text) ? "\"added\"" : "\"refused\"";
        if (name == "remove") {
            std::optional<bool> removed = filter->remove(op[1].text);
            return !removed ? "null" : *removed ? "\"removed\"" : "\"absent\"";
        }
        if (name == "build") return ok_if(filter->build(op[1].strings()));
        if (name == "counters") return json_numbers(filter->counters());
        if (name == "positions") return json_numbers(filter->positions(op[1].text));
        if (name == "len") return std::to_string(filter->len());
        if (name == "bytes") return std::to_string(filter->bytes());
        if (name == "clear") return filter->clear(), "\"ok\"";
        if (name == "compact") return filter->compact(), "\"ok\"";
        if (name == "reload") return filter->reload(), "\"ok\"";
        if (name == "merge") return ok_if(merge(op[1]));
        if (name == "save") return json_string(to_base64(filter->save()));
        if (name == "load") return ok_if(load(op[1].text));
        if (name == "parallel") return parallel(op[1].items);
        if (name == "bulk") return bulk(op[1].text, uint64_t(op[2].number), uint64_t(op[3].number));
        throw std::logic_error("unknown op");
    }

    static std::string hello() {
        static_assert(BLOOMCHECK_DEFINES(save) == BLOOMCHECK_DEFINES(load),
                      "define both save and load, or neither");
        Defaults::Hello said;
        Filter::describe(said);
        // A missing method must not pass for a crash of the library.
        auto need = [&](const std::string &op, bool defined) {
            if (!defined) fail("the family " + said.family + " needs " + op + ": define it");
        };
        if (said.family == "static") need("build", BLOOMCHECK_DEFINES(build));
        else need("add", BLOOMCHECK_DEFINES(add));
        if (said.family == "deletable") need("remove", BLOOMCHECK_DEFINES(remove));

        std::string out = "{\"protocol\":1,\"checks\":[" BLOOMCHECK_CHECKS "],\"ops\":[";
        auto offer = [&](const char *op, bool has) { out += has ? json_string(op) + ',' : ""; };
        offer("counters", BLOOMCHECK_DEFINES(counters));
        offer("positions", BLOOMCHECK_DEFINES(positions));
        offer("len", BLOOMCHECK_DEFINES(len));
        offer("bytes", BLOOMCHECK_DEFINES(bytes));
        offer("clear", BLOOMCHECK_DEFINES(clear));
        offer("compact", BLOOMCHECK_DEFINES(compact));
        offer("reload", BLOOMCHECK_DEFINES(reload));
        offer("merge", BLOOMCHECK_DEFINES(merge));
        offer("save", BLOOMCHECK_DEFINES(save));
        offer("parallel", said.thread_safe);
        out += "\"bulk\"]";
        auto field = [&](const char *name, const std::string &json) {
            out += ',' + json_string(name) + ':' + json;
        };
        field("name", json_string(said.name));
        field("sizing", json_string(said.sizing));
        field("family", json_string(said.family));
        field("keys", json_string(said.keys));
        field("grows", said.grows ? "true" : "false");
        field("duplicates", said.duplicates ? "true" : "false");
        field("remove_absent", said.remove_absent ? "true" : "false");
        return out + '}';
    }

    std::string create(const Json &given) {
        filter.reset();
        params = {};
        for (size_t i = 0; i < given.items.size(); i += 2) {
            const std::string &field = given[i].text;
            double value = given[i + 1].number;
            if (field == "capacity") params.capacity = size_t(value);
            if (field == "rate") params.rate = value;
            if (field == "m") params.m = size_t(value);
            if (field == "k") params.k = size_t(value);
            if (field == "seed") params.seed = uint32_t(value);
        }
        std::srand(params.seed);
        try {
            filter = std::make_unique<Filter>(params);
            return "\"ok\"";
        } catch (const std::invalid_argument &error) {
            std::fprintf(stderr, "unsupported: %s\n", error.what());
            return "\"unsupported\"";
        }
    }

    bool merge(const Json &keys) {
        auto other = std::make_unique<Filter>(params);
        for (const Json &key : keys.items)
            if (!other->add(key.text)) return false;
        return filter->merge(*other);
    }

    bool load(const std::string &text) {
        try {
            return filter->load(loaded = from_base64(text));
        } catch (...) {
            std::fprintf(stderr, "load refused: %s\n", json_error().c_str());
            return false;
        }
    }

    std::string parallel(const std::vector<Json> &lists) {
        std::vector<Keys> results(lists.size());
        std::atomic<size_t> awaited = lists.size();
        auto work = [&](size_t index) {
            std::unordered_map<std::string_view, size_t> refused;
            results[index].reserve(lists[index].items.size());
            // Spinning starts the threads closer together than waking them would.
            awaited--;
            for (size_t spins = 0; awaited; spins++)
                if (spins > 200000) std::this_thread::yield();
            for (const Json &op : lists[index].items) {
                bool skips = !refused.empty() && op[0].text == "remove" && refused[op[1].text];
                results[index].push_back(skips ? "\"skipped\"" : answer(op));
                if (skips) refused[op[1].text]--;
                if (results[index].back() == "\"refused\"") refused[op[1].text]++;
            }
        };
        std::vector<std::thread> threads;
        for (size_t index = 0; index < lists.size(); index++) threads.emplace_back(work, index);
        for (std::thread &thread : threads) thread.join();
        auto as_it_is = [](const std::string &result) { return result; };
        return json_list(results, [&](const Keys &list) { return json_list(list, as_it_is); });
    }

    std::string bulk(std::string_view verb, uint64_t next, uint64_t count) {
        using Clock = std::chrono::steady_clock;
        uint64_t end = next + count, chunk = verb == "build" ? count : 1024, total = 0;
        std::chrono::nanoseconds spent{0};
        for (Keys keys; next < end; keys.clear()) {
            while (next < end && keys.size() < chunk) keys.push_back(numbered_key(next++));
            auto began = Clock::now();
            size_t n = run_on_keys(verb, keys);
            spent += Clock::now() - began;
            total += n;
            if (verb == "add" && n < keys.size()) break;
        }
        return '[' + std::to_string(total) + ',' + std::to_string(spent.count()) + ']';
    }

    // What `bulk` counts for these keys.
    size_t run_on_keys(std::string_view verb, const Keys &keys) {
        size_t n = 0;
        if (verb == "build") n = filter->build(keys) ? keys.size() : 0;
        if (verb == "add") while (n < keys.size() && filter->add(keys[n])) n++;
        if (verb == "remove") for (; n < keys.size(); n++) filter->remove(keys[n]);
        if (verb == "has") for (const std::string &key : keys) n += bool(filter->has(key));
        return n;
    }
};

}  // namespace bloomcheck
