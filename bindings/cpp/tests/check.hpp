// Helpers for all tests. A failed test ends the program.

#pragma once

#include <kasuri.hpp>

#include <string>
#include <vector>

void expect(bool holds, const char *what, const char *file, int line);

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

// Whether a function fails with this status, and with a message that contains `words`.
template <class Function> bool fails(KasuriStatus status, const char *words, const Function &function) {
    const auto error = kasuri::attempt(function);
    return error && error->status == status && std::string(error->what()).find(words) != std::string::npos;
}

// Whether a range has exactly these items.
template <class Range, class T> bool are(const Range &range, std::initializer_list<T> items) {
    return std::equal(range.begin(), range.end(), items.begin(), items.end());
}

// The number of calls of `operator new` so far.
size_t allocations();

void test_shapes();
void test_world();
void test_scans();
void test_wrappers();
void test_pool();
void test_tiles();
void test_space();
void test_crowd();
void test_maps();
uint32_t play_scenario();
