#include <algorithm>
#include <iostream>
#include <mutex>

struct Adapter : bloomcheck::Defaults {
    Params params;
    std::vector<std::string> keys;
    std::mutex lock;
    std::atomic<int> met = 0;

    static void describe(Hello &hello) {
        hello.name = "list";
        hello.sizing = "rate";
        hello.family = std::getenv("FAMILY");
        hello.grows = hello.thread_safe = true;
    }

    explicit Adapter(const Params &params) : params(params) {
        std::cout << "noise" << std::endl;
        if (params.rate > 0.5) throw std::invalid_argument("rate");
    }

    bool add(const std::string &key) {
        std::lock_guard guard(lock);
        return keys.size() < params.capacity && (keys.push_back(key), true);
    }

    std::optional<bool> remove(const std::string &key) {
        if (key == "unsaid") return std::nullopt;
        std::lock_guard guard(lock);
        auto found = std::find(keys.begin(), keys.end(), key);
        return found != keys.end() && (keys.erase(found), true);
    }

    bool has(const std::string &key) {
        if (key == "throw") throw std::runtime_error("a \"fault\"\n\xFF");
        if (key == "meet") {
            for (met++; met < 3;) std::this_thread::yield();
            return true;
        }
        std::lock_guard guard(lock);
        return std::count(keys.begin(), keys.end(), key) > 0;
    }

    bool build(const std::vector<std::string> &list) {
        if (keys.size() + list.size() > params.capacity) return false;
        keys.insert(keys.end(), list.begin(), list.end());
        return true;
    }

    std::vector<int64_t> counters() {
        std::vector<int64_t> sizes;
        for (const auto &key : keys) sizes.push_back(key.size());
        return sizes;
    }

    std::string save() {
        std::string saved;
        for (const auto &key : keys) saved += key + '\xFF';
        return saved;
    }

    bool load(const std::string &saved) {
        if (!saved.empty() && saved.back() != '\xFF') throw std::runtime_error("cut short");
        keys.clear();
        for (size_t at = 0; at < saved.size(); at += keys.back().size() + 1)
            keys.push_back(saved.substr(at, saved.find('\xFF', at) - at));
        return true;
    }

    std::vector<uint8_t> positions(const std::string &key) { return {key.begin(), key.end()}; }
    size_t len() const { return keys.size(); }
    int64_t bytes() { return params.seed; }
    void clear() { keys.clear(); }
    void compact() { keys.resize(1); }
    void reload() { add("reloaded"); }
    bool merge(Adapter &other) { return build(other.keys); }
};
