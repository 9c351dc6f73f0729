#include "core/message_slots.hpp"

#include <algorithm>
#include <cmath>

namespace hopmark {
namespace {

constexpr double line_bytes = 64;
constexpr double page_bytes = 4096;

double round_up_to(double value, double multiple) { return std::ceil(value / multiple) * multiple; }

struct Dimensions {
  double half_bytes;
  double count;
};

Dimensions dimensions(const Case& which, std::int64_t cache_bytes) {
  const auto size = static_cast<double>(which.number("size"));
  const double extent = size * static_cast<double>(which.number_or("stride", 1));
  if (which.choice("buffers") != "cold") return {round_up_to(extent + line_bytes, page_bytes), 1};

  // Only the lines that transfers touch push others out of the cache, so only they count.
  const double lines = std::max(1.0, std::ceil(std::min(extent / line_bytes, size / 8)));
  const auto cache = static_cast<double>(which.number_or("cache", cache_bytes));
  return {round_up_to(extent + 8, line_bytes),
          std::max(2.0, std::ceil(cache / (lines * line_bytes)))};
}

}  // namespace

MessageSlots::MessageSlots(const Case& which, std::int64_t cache_bytes)
    : size(which.number("size")),
      stride(which.number_or("stride", 1)),
      half_bytes(static_cast<std::int64_t>(dimensions(which, cache_bytes).half_bytes)),
      count(static_cast<std::int64_t>(dimensions(which, cache_bytes).count)) {}

double MessageSlots::footprint(const Case& which, std::int64_t cache_bytes) {
  const Dimensions slots = dimensions(which, cache_bytes);
  const std::int64_t attached = which.choice("mode") == "buffered" ? 2 * which.number("size") : 0;
  return 2 * slots.half_bytes * slots.count + static_cast<double>(attached);
}

}  // namespace hopmark
