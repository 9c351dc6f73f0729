#include "commands/check/limits.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "base/error.hpp"
#include "base/line_reader.hpp"
#include "base/units.hpp"
#include "catalog/catalog.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

constexpr std::string_view limit_form =
    "Write BENCHMARK, any AXIS=VALUE, and one bound, as in 'p2p.pingpong size=8 time<2us' or "
    "'p2p.bandwidth size=1M rate>10GB/s'";

double seconds_in(const std::string& unit) {
  static const std::map<std::string, double> units{{"ns", 1e-9}, {"us", 1e-6}, {"µs", 1e-6},
                                                   {"μs", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  const auto found = units.find(lower_case(unit));
  if (found == units.end()) throw UserError("a time needs one of the units ns, us, ms and s");
  return found->second;
}

double bytes_per_s_in(const std::string& unit) {
  if (unit.size() == 4 && std::isupper(unit[0]) != 0 && unit.ends_with("b/s")) {
    throw UserError(
        fmt::format("{0} may mean bits or bytes. Write {1}bit/s or {1}B/s", unit, unit[0]));
  }
  const std::string lower = lower_case(unit);
  for (double power = 0; const std::string prefix : {"", "k", "m", "g", "t"}) {
    if (lower == prefix + "b/s") return std::pow(1000, power);
    if (lower == prefix + "ib/s") return std::pow(1024, power);
    if (lower == prefix + "bit/s") return std::pow(1000, power) / 8;
    ++power;
  }
  throw UserError("a rate needs a unit such as MB/s, GB/s, GiB/s or Gbit/s");
}

double operations_per_s_in(const std::string& unit) {
  const std::string lower = join(split_at_blanks(lower_case(unit)), "");
  for (double power = 0; const std::string prefix : {"", "k", "m", "g"}) {
    for (const char* name : {"/s", "ops/s", "msg/s", "messages/s"}) {
      if (lower == prefix + name) return std::pow(1000, power);
    }
    ++power;
  }
  throw UserError("a message rate needs one of the units /s, k/s, M/s and G/s");
}

// The payload, or the operations, that the case's time is for.
double amount_of(Quantity quantity, const Case& which, const Measurements& measurements) {
  if (quantity == Quantity::ops) return operations_done(which, measurements);
  return (quantity == Quantity::bus ? bus_bytes_moved : bytes_moved)(which, measurements);
}

double parse_bound(std::string_view text, Quantity quantity) {
  if (text.find(',') != std::string_view::npos) {
    throw UserError("a comma in a number is ambiguous. Write 1.5 or 1500");
  }
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || !std::isfinite(number) || number <= 0) {
    throw UserError("the bound is not a number above 0. " + std::string(limit_form));
  }
  const std::string unit(trim({rest, end}));
  if (quantity == Quantity::ops) return number * operations_per_s_in(unit);
  return number * (quantity == Quantity::time ? seconds_in(unit) : bytes_per_s_in(unit));
}

std::vector<Value> parse_axis_values(const std::string& text) {
  std::vector<Value> values;
  if (is_digit(text.front())) {
    for (const std::int64_t number : parse_numbers(text)) values.emplace_back(number);
    return values;
  }
  for (const std::string& word : split(text, ',')) values.emplace_back(word);
  std::ranges::sort(values);
  return values;
}

Limit limit_of(std::string_view text) {
  const auto sign = text.find_first_of("<>");
  if (sign == std::string_view::npos || sign != text.find_last_of("<>")) {
    throw UserError("it needs exactly one < or >. " + std::string(limit_form));
  }
  const Words words = split_at_blanks(join(split(lower_case(text.substr(0, sign)), '='), "="));
  static const std::map<std::string, Quantity> quantities{{"time", Quantity::time},
                                                          {"rate", Quantity::rate},
                                                          {"bus", Quantity::bus},
                                                          {"ops", Quantity::ops}};
  if (words.size() < 2 || !quantities.contains(words.back())) {
    throw UserError("it bounds neither a benchmark's time nor its rate, bus or ops. " +
                    std::string(limit_form));
  }
  Limit limit{std::string(text), words.front(), {}, text[sign] == '<'};
  limit.quantity = quantities.at(words.back());
  for (auto word = words.begin() + 1; word + 1 != words.end(); ++word) {
    const Words sides = split(*word, '=');
    if (sides.size() != 2 || sides[0].empty() || sides[1].empty()) {
      throw UserError(fmt::format("'{}' is not AXIS=VALUE. {}", *word, limit_form));
    }
    if (!limit.axes.emplace(sides[0], parse_axis_values(sides[1])).second) {
      throw UserError(fmt::format("it names {0} twice. Write {0}=A,B", sides[0]));
    }
    if (sides[1].find(':') != std::string::npos) continue;
    for (const Value& value : limit.axes[sides[0]]) limit.listed.emplace_back(sides[0], value);
  }
  const std::string_view bound = text.substr(sign + 1);
  limit.bound = parse_bound(trim(bound.substr(bound.starts_with('=') ? 1 : 0)), limit.quantity);
  return limit;
}

void read_limit_file(const std::string& path, std::vector<Limit>& limits) {
  const std::size_t before = limits.size();
  LineReader lines(path, "limits");
  while (const auto line = lines.next()) {
    std::string_view text = trim(line->substr(0, line->find('#')));
    // As it was copied from a command line.
    if (text.size() > 1 && text.find_first_of("'\"") == 0 && text.back() == text.front()) {
      text = text.substr(1, text.size() - 2);
    }
    try {
      if (!text.empty()) limits.emplace_back(parse_limit(text)).file = path;
    } catch (const UserError& error) {
      lines.refuse(error.what());
    }
  }
  if (limits.size() == before) throw UserError(path + " holds no limit. Write one on each line.");
}

}  // namespace

bool Limit::matches(const Case& which) const {
  return fnmatch(pattern.c_str(), which.benchmark.c_str(), FNM_CASEFOLD) == 0 &&
         std::ranges::all_of(axes, [&](const auto& axis) {
           const std::optional<Value> value = value_of(which, axis.first);
           return value && std::ranges::binary_search(axis.second, *value);
         });
}

bool Limit::has_figure(const Case& which, const Measurements& measurements) const {
  return quantity == Quantity::time || amount_of(quantity, which, measurements) > 0;
}

double Limit::figure(const Case& which, const Measurements& measurements, double seconds) const {
  return quantity == Quantity::time ? seconds : amount_of(quantity, which, measurements) / seconds;
}

std::string Limit::quantity_name() const {
  constexpr std::array names{"time", "rate", "bus bandwidth", "message rate"};
  return names.at(static_cast<std::size_t>(quantity));
}

std::string Limit::format(double figure) const {
  if (quantity == Quantity::ops) return format_figure(figure / 1e6) + " M/s";
  return quantity == Quantity::time ? format_time(figure) : format_rate(figure);
}

Limit parse_limit(std::string_view text) {
  try {
    return limit_of(trim(text));
  } catch (const UserError& error) {
    const std::string_view cause = error.what();
    throw UserError(fmt::format("'{}' is no limit: {}{}", text.substr(0, 200), cause,
                                cause.ends_with('.') ? "" : "."));
  }
}

std::vector<Limit> read_limits(const Words& arguments) {
  std::vector<Limit> limits;
  for (const std::string& argument : arguments) {
    std::error_code unreadable;
    const bool names_file = argument.find_first_of("<> ") == std::string::npos ||
                            std::filesystem::exists(argument, unreadable);
    if (names_file) {
      read_limit_file(argument, limits);
    } else {
      limits.push_back(parse_limit(argument));
    }
  }
  return limits;
}

}  // namespace hopmark
