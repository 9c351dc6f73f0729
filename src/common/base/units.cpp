#include "base/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace hopmark {
namespace {

constexpr std::array<std::string_view, 6> unit_names{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// The number of bytes that a suffix stands for; 0 if it is none of ours.
std::int64_t multiplier(const std::string& suffix) {
  if (suffix.empty() || suffix == "b") return 1;
  const auto power = std::string_view("kmgt").find(suffix[0]);
  const std::string rest = suffix.substr(1);
  if (power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) return 0;
  return kibi << (10 * power);
}

void append_range(const std::string& range, std::vector<std::int64_t>& numbers) {
  const Words parts = split(range, ':');
  const bool stepped = parts.size() == 3 && parts[2].starts_with('+');
  if ((parts.size() != 2 && !stepped) || parts[0].empty() || parts[1].empty()) {
    throw UserError(fmt::format(
        "'{}' is not a range. Write FIRST:LAST to double, as in 1:4M, or FIRST:LAST:+STEP, as in "
        "4000:4100:+10.",
        range));
  }
  const std::int64_t first = parse_number(parts[0]);
  const std::int64_t last = parse_number(parts[1]);
  if (first > last) {
    throw UserError(fmt::format("the range '{}' is reversed. Put the smaller end first: {}:{}.",
                                range, parts[1], parts[0]));
  }
  const std::int64_t step = stepped ? parse_number(parts[2].substr(1)) : 0;
  if (stepped && step == 0) {
    throw UserError(fmt::format("the range '{}' has a step of 0. Use +1 or more.", range));
  }
  for (std::int64_t n = first; n <= last; n += stepped ? step : std::max<std::int64_t>(n, 1)) {
    if (numbers.size() >= max_cases) {
      throw UserError(
          fmt::format("'{}' makes more cases than the limit of {}. Use a larger step or a "
                      "narrower range.",
                      range, max_cases));
    }
    numbers.push_back(n);
  }
}

}  // namespace

std::optional<std::int64_t> whole_number(std::string_view text) {
  return number_in<std::int64_t>(text);
}

std::optional<double> real_number(std::string_view text) { return number_in<double>(text); }

std::int64_t parse_number(std::string_view text) {
  text = trim(text);
  std::uint64_t digits = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, digits);
  const std::int64_t unit = multiplier(lower_case(trim({rest, end})));
  if (error == std::errc::invalid_argument || unit == 0) {
    throw UserError(fmt::format(
        "'{}' is not a whole number of 0 or more. Write digits, then K, M or G if you like: 3000, "
        "64K, 4MiB.",
        text));
  }
  if (error == std::errc::result_out_of_range ||
      digits > static_cast<std::uint64_t>(max_number / unit)) {
    throw UserError(fmt::format("'{}' is more than any memory can hold; the limit is {}.", text,
                                format_bytes(max_number)));
  }
  return static_cast<std::int64_t>(digits) * unit;
}

std::vector<std::int64_t> parse_numbers(std::string_view text) {
  std::vector<std::int64_t> numbers;
  for (const std::string& item : split(text, ',')) {
    if (item.find(':') != std::string::npos) {
      append_range(item, numbers);
    } else if (!item.empty()) {
      numbers.push_back(parse_number(item));
    }
  }
  if (numbers.empty()) {
    throw UserError("the list is empty. Give numbers or ranges, as in 8,1K or 1:4M.");
  }
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

std::string format_bytes(std::int64_t bytes) {
  std::size_t unit = 0;
  for (; bytes >= kibi && bytes % kibi == 0 && unit + 1 < unit_names.size(); ++unit) bytes /= kibi;
  return fmt::format("{} {}", bytes, unit_names.at(unit));
}

std::string format_memory(double bytes) {
  std::size_t unit = 0;
  for (; bytes >= kibi && unit + 1 < unit_names.size(); ++unit) bytes /= kibi;
  if (unit == 0) return fmt::format("{:.0f} B", bytes);
  return fmt::format("{} {}", format_figure(bytes), unit_names.at(unit));
}

std::string format_time(double seconds) {
  constexpr std::array names{"ns", "µs", "ms", "s"};
  double value = seconds * 1e9;
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < names.size(); ++unit) value /= 1000;
  return fmt::format("{} {}", format_figure(value), names.at(unit));
}

std::string format_rate(double bytes_per_s) {
  const bool is_large = bytes_per_s >= 999.5e6;
  return format_figure(bytes_per_s / (is_large ? 1e9 : 1e6)) + (is_large ? " GB/s" : " MB/s");
}

std::string format_figure(double value) {
  if (value == 0 || !std::isfinite(value)) return fmt::format("{}", value);
  // The factor keeps 9.996 from becoming "10.00".
  const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value) * 1.0005)));
  return fmt::format("{:.{}f}", value, std::clamp(2 - magnitude, 0, 9));
}

double round_to_digits(double value, int digits) {
  return std::stod(fmt::format("{:.{}e}", value, digits - 1));
}

}  // namespace hopmark
