#include "catalog/message_slots.hpp"

#include <algorithm>
#include <cmath>

#include "catalog/catalog.hpp"

namespace hopmark {
namespace {

constexpr double line_bytes = 64;
constexpr double page_bytes = 4096;

double round_up_to(double value, double multiple) { return std::ceil(value / multiple) * multiple; }

struct Dimensions {
  double slot_bytes;
  double count;
};

std::int64_t depth_of(const Case& which) { return find_benchmark(which.benchmark)->burst(which); }

Dimensions dimensions(const Case& which, std::int64_t cache_bytes) {
  const auto size = static_cast<double>(which.number(axis::size));
  const double extent = size * static_cast<double>(which.number_or(axis::stride, 1));
  const auto depth = static_cast<double>(depth_of(which));
  const bool is_one_way = which.has(axis::direction("one"));
  if (!which.has(axis::buffers("cold"))) {
    // Many small messages a page apart would compete for the same few lines of the cache.
    const double alignment = depth > 1 && extent < page_bytes ? line_bytes : page_bytes;
    return {round_up_to(extent + line_bytes, alignment), depth + (is_one_way ? 0 : 1)};
  }
  // Only the lines that transfers touch push others out of the cache, so only they count.
  const double lines = std::max(1.0, std::ceil(std::min(extent / line_bytes, size / 8)));
  const auto cache = static_cast<double>(which.number_or(axis::cache, cache_bytes));
  const double filling = std::ceil((is_one_way ? 2 : 1) * cache / (lines * line_bytes));
  return {round_up_to(extent + 8, line_bytes), 2 * std::max({2.0, depth, filling})};
}

double slots_and_attached_bytes(const Case& which, std::int64_t cache_bytes) {
  const Dimensions slots = dimensions(which, cache_bytes);
  return slots.slot_bytes * slots.count * static_cast<double>(which.number_or(axis::threads, 1)) +
         MessageSlots::attached_bytes(which);
}

}  // namespace

MessageSlots::MessageSlots(const Case& which, std::int64_t cache_bytes)
    : size(which.number(axis::size)),
      stride(which.number_or(axis::stride, 1)),
      depth(depth_of(which)),
      slot_bytes(static_cast<std::int64_t>(dimensions(which, cache_bytes).slot_bytes)),
      count(static_cast<std::int64_t>(dimensions(which, cache_bytes).count)) {}

double MessageSlots::attached_bytes(const Case& which) {
  if (!which.has(axis::mode("buffered"))) return 0;
  constexpr std::int64_t any_librarys_overhead = 1024;
  return 2 * static_cast<double>(depth_of(which)) *
         static_cast<double>(which.number(axis::size) + any_librarys_overhead);
}

double MessageSlots::packed_bytes(const Case& which) {
  return round_up_to(static_cast<double>(which.number(axis::size)) + line_bytes, line_bytes);
}

double MessageSlots::packed_start(const Case& which, std::int64_t cache_bytes) {
  return round_up_to(slots_and_attached_bytes(which, cache_bytes), page_bytes);
}

double MessageSlots::footprint(const Case& which, std::int64_t cache_bytes) {
  if (!which.has(axis::layout("packed"))) return slots_and_attached_bytes(which, cache_bytes);
  return packed_start(which, cache_bytes) +
         2 * static_cast<double>(depth_of(which)) * packed_bytes(which);
}

}  // namespace hopmark
