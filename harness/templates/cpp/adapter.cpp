// A bloomcheck adapter for C++17 on POSIX systems. Change the marked part, then run:
//
//     c++ -std=c++17 -O2 -pthread -o adapter adapter.cpp && bloomcheck audit -- ./adapter

#include "protocol.hpp"

// ---- Change from here ---------------------------------------------------------------------------

#include <unordered_map>

// Your filter. As written, a multiset stands in for it.
struct Adapter : bloomcheck::Defaults {
    std::unordered_map<std::string, size_t> inner;

    static void describe(Hello &hello) {
        hello.name = "my-filter 1.0";
        hello.sizing = "rate";  // params has capacity and rate; or "capacity"; or "shape": m and k
        // hello.family = "insert-only";  // it has no remove; or "static": build, and no add
        // hello.grows = true;            // capacity is only where it starts
        // hello.keys = "integer";        // keys are decimal, up to 2^64 - 1: use std::stoull
        // hello.duplicates = false;      // never add a key that is held
        // hello.remove_absent = false;   // remove only keys that are held
        // hello.thread_safe = true;      // the library lets threads share one filter
    }

    // An empty filter. Seed what you can with params.seed.
    // Throw std::invalid_argument for a size that the library cannot take.
    explicit Adapter([[maybe_unused]] const Params &params) {}

    // False if the library said that it did not take the key. "Already there" is true.
    bool add(const std::string &key) { return ++inner[key] > 0; }

    // True for removed, false for absent, std::nullopt if the library does not say.
    std::optional<bool> remove(const std::string &key) {
        return inner.count(key) && (--inner[key] || inner.erase(key));
    }

    bool has(const std::string &key) { return inner.count(key) > 0; }

    // Optional. Each one that you define is used.
    // bool build(const std::vector<std::string> &keys) { return inner.fill(keys); }  // if static
    // std::vector<int64_t> counters() { return {inner.begin(), inner.end()}; }
    // std::vector<int64_t> positions(const std::string &key) { return inner.probes(key); }
    // int64_t len() { return inner.size(); }
    // int64_t bytes() { return inner.size_in_bytes(); }
    // void clear() { inner.clear(); }
    // void compact() { inner.shrink(); }
    // void reload() { inner = MyFilter::parse(inner.serialize()); }
    // std::string save() { return inner.serialize(); }
    // bool load(const std::string &saved) { return inner.parse(saved); }  // false, or throw
    // bool merge(Adapter &other) { return inner.merge(other.inner); }     // false if refused
};

// ---- to here ------------------------------------------------------------------------------------

int main() { bloomcheck::Session<Adapter>().serve(); }
