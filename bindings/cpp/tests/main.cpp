// Tests the C++ headers, and prints the scenario's hash. It writes its files into the current folder.

#include "check.hpp"

#include <new>

namespace {

std::atomic<size_t> allocation_count{0};

} // namespace

void *operator new(size_t size) {
    allocation_count++;
    void *memory = std::malloc(size + 1);
    if (memory == nullptr) {
        std::abort();
    }
    return memory;
}

void operator delete(void *memory) noexcept { std::free(memory); }

void operator delete(void *memory, size_t) noexcept { std::free(memory); }

size_t allocations() { return allocation_count; }

void expect(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        std::fprintf(stderr, "%s:%d: %s\n", file, line, what);
        std::exit(1);
    }
}

int main() {
    const auto error = kasuri::attempt([] {
        test_shapes();
        test_world();
        test_scans();
        test_wrappers();
        test_pool();
        test_tiles();
        test_space();
        test_crowd();
        test_maps();
        std::printf("%08x\n", play_scenario());
    });
    expect(!error, error ? error->what() : "", __FILE__, __LINE__);
}
