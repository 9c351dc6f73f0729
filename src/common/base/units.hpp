#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hopmark {

constexpr std::int64_t kibi = 1024;
constexpr std::int64_t mebi = kibi * kibi;
constexpr std::int64_t gibi = mebi * kibi;

// Limits on what a user may ask for. Sums of a few such numbers cannot overflow.
constexpr std::int64_t max_number = gibi * mebi;
constexpr std::size_t max_cases = 100'000;
constexpr std::size_t max_variants = 64;
constexpr std::size_t max_hosts = 100'000;

// Nothing unless all of `text` is such a number.
std::optional<std::int64_t> whole_number(std::string_view text);
std::optional<double> real_number(std::string_view text);

// "3000", "4K", "4kb", "4KiB".
std::int64_t parse_number(std::string_view text);

// A comma-separated list of numbers, doubling ranges (1:4M) and stepped ranges (8:64:+8), in
// ascending order and without repeats.
std::vector<std::int64_t> parse_numbers(std::string_view text);

// Exact: "4 KiB", "4097 B".
std::string format_bytes(std::int64_t bytes);
// Rounded: "23.5 GiB".
std::string format_memory(double bytes);
// In the unit that suits: "153 ns", "2.40 µs"; "9.53 GB/s".
std::string format_time(double seconds);
std::string format_rate(double bytes_per_s);

// At least three significant digits, and never an exponent.
std::string format_figure(double value);

double round_to_digits(double value, int digits);

constexpr std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace hopmark
