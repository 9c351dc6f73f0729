#include "buffers/sums.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <vector>

namespace hopmark {
namespace {

// `value_at` gives each element from its index.
void write_elements(const Message& message, auto value_at) {
  std::uint8_t* data = message.memory->draft(message.data, message.room);
  constexpr std::int64_t bytes = sizeof value_at(0);
  for (std::int64_t index = 0, count = message.size / bytes; index < count; ++index) {
    const auto value = value_at(index);
    std::memcpy(data + index * bytes, &value, sizeof value);
  }
  std::fill(data + message.size, data + message.room, message.guard);
  message.memory->store(message.data, message.room);
}

Check check_elements(const Message& message, auto value_at) {
  using T = decltype(value_at(0));
  constexpr std::int64_t bytes = sizeof(T);
  const std::uint8_t* data = message.loaded().data;
  const auto found_at = [data](std::int64_t index) {
    T value = 0;
    std::memcpy(&value, data + index * bytes, sizeof value);
    return value;
  };
  // With no early exit, so that the compiler can vectorize it.
  int differs = 0;
  for (std::int64_t index = 0, count = message.size / bytes; index < count; ++index)
    differs |= static_cast<int>(found_at(index) != value_at(index));
  if (differs == 0) return message.check_guard();

  Check wrong;
  for (std::int64_t index = 0; index < message.size / bytes; ++index) {
    if (found_at(index) == value_at(index)) continue;
    add_check(wrong,
              Mismatch{Mismatch::Part::sum, index * bytes, value_at(index), found_at(index)});
    index = message.next_piece(index * bytes) / bytes - 1;
  }
  return wrong;
}

// The sum over some ranks of a group, in each element.
//
// An element's total has as many digits as the type. Each rank adds a multiple of one unit, and all
// these stay below half of the type's range. The ranks take turns to add the rest too. Mostly the
// unit has the total's sign, so no sum exceeds the total. Where it has the other, the total is
// halved. A floating-point element is then scaled by a power of two, which rounds nothing.
template <class T>
class PartialSum {
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  using Whole = std::make_signed_t<Bits>;
  static constexpr int width = std::numeric_limits<Bits>::digits;
  static constexpr int digits = std::numeric_limits<T>::digits;
  static constexpr Bits half_range = Bits{1} << (digits - 1);
  // Neighbours' multiples differ, so that neither can stand in for the other.
  static constexpr int largest_multiple = sizeof(T) == 1 ? 2 : 15;

 public:
  static constexpr int most_ranks =
      static_cast<int>(std::min<Bits>((half_range - 1) / largest_multiple, 1 << 30));

  PartialSum(Pattern pattern, int ranks, int first, int end)
      : all_multiples_(multiples_below(ranks)),
        multiples_(multiples_below(end) - multiples_below(first)),
        unit_shift_(width - static_cast<int>(std::bit_width((half_range - 1) / all_multiples_))),
        turn_(std::numeric_limits<Bits>::max() / static_cast<Bits>(ranks)),
        first_turn_(turn_ * static_cast<Bits>(pattern.word(0) / 2 % static_cast<Bits>(ranks)) +
                    turn_ / 2),
        own_start_(turn_ * static_cast<Bits>(first)),
        own_length_(turn_ * static_cast<Bits>(end - first)),
        last_place_(turn_ * static_cast<Bits>(ranks) - 1),
        total_key_(static_cast<Bits>(pattern.derive(0).word(0))),
        unit_key_(static_cast<Bits>(pattern.derive(1).word(0))),
        form_key_(static_cast<Bits>(pattern.derive(2).word(0))) {}

  T operator()(std::int64_t element) const {
    const auto index = static_cast<Bits>(element);
    const Bits form = form_key_ + index * step(0x9e3779b97f4a7c15);
    const Bits negative = mask_if(form >> (width - 1) != 0);
    const Bits mixed = mask_if((form >> (width - 3) & 3) == 0);
    const Bits whole =
        (total_key_ + index * step(0x6a09e667f3bcc909)) >> (width - digits) | half_range;
    const Bits total = (whole & ~mixed) | (whole >> 1 & mixed);
    const Bits unit =
        negated_if(mixed, 1 + ((unit_key_ + index * step(0xbb67ae8584caa73b)) >> 1 >> unit_shift_));
    const Bits place = std::min<Bits>(first_turn_ + index * turn_, last_place_);
    const Bits rest = mask_if(place - own_start_ < own_length_) & (total - all_multiples_ * unit);
    const auto sum =
        static_cast<T>(static_cast<Whole>(negated_if(negative, multiples_ * unit + rest)));
    if constexpr (std::is_floating_point_v<T>) {
      // The middle half of the exponents.
      constexpr Bits exponents = std::numeric_limits<T>::max_exponent;
      const Bits exponent = exponents / 2 + (form >> 8) % exponents;
      return sum * std::bit_cast<T>(exponent << (digits - 1));
    }
    return sum;
  }

 private:
  static Bits multiples_below(int rank) {
    const auto triangle = [](int count) { return static_cast<Bits>(count * (count + 1) / 2); };
    return static_cast<Bits>(rank / largest_multiple) * triangle(largest_multiple) +
           triangle(rank % largest_multiple);
  }
  // The fractions of irrational numbers, whose multiples spread evenly.
  static constexpr Bits step(std::uint64_t fraction) {
    return static_cast<Bits>(fraction >> (64 - width)) | 1;
  }
  static Bits mask_if(bool holds) { return Bits{0} - static_cast<Bits>(holds); }
  static Bits negated_if(Bits mask, Bits value) { return (value ^ mask) - mask; }

  Bits all_multiples_;
  Bits multiples_;
  int unit_shift_;
  Bits turn_;  // each rank's part of the range of Bits
  Bits first_turn_;
  Bits own_start_;
  Bits own_length_;
  Bits last_place_;
  Bits total_key_;
  Bits unit_key_;
  Bits form_key_;
};

// Where the type cannot hold a share of every rank, groups of ranks take turns by element.
template <class T>
auto with_sums_of(const Sums& sums, int first, int end, std::int64_t start, const auto& use) {
  std::vector<PartialSum<T>> groups;
  for (int low = 0; low < sums.ranks; low += PartialSum<T>::most_ranks) {
    const int ranks = std::min(sums.ranks - low, PartialSum<T>::most_ranks);
    groups.emplace_back(sums.pattern.derive(low), ranks, std::clamp(first - low, 0, ranks),
                        std::clamp(end - low, 0, ranks));
  }
  if (groups.size() == 1)
    return use([only = groups.front(), start](std::int64_t index) { return only(start + index); });
  return use([&](std::int64_t index) {
    const auto place =
        static_cast<std::size_t>(start + index) + sums.pattern.word(0) % groups.size();
    return groups[place % groups.size()](static_cast<std::int64_t>(place / groups.size()));
  });
}

auto with_sums(const Sums& sums, int first, int end, std::int64_t start, const auto& use) {
  switch (sums.type) {
    case ElementType::chars:
      return with_sums_of<signed char>(sums, first, end, start, use);
    case ElementType::floats:
      return with_sums_of<float>(sums, first, end, start, use);
    case ElementType::doubles:
      return with_sums_of<double>(sums, first, end, start, use);
    case ElementType::longs:
      return with_sums_of<std::int64_t>(sums, first, end, start, use);
    default:
      return with_sums_of<int>(sums, first, end, start, use);
  }
}

constexpr int small_bits = 6;
static_assert(std::numeric_limits<int>::max() >> small_bits > max_repetitions_per_pattern);

auto small_sums(Pattern pattern, std::int64_t times) {
  return [=](std::int64_t index) {
    return static_cast<int>(times) *
           (1 + static_cast<int>(pattern.word(index) >> (64 - small_bits)));
  };
}

}  // namespace

void Sums::write(const Message& message, int first, int end) const {
  with_sums(*this, first, end, 0, [&](auto value_at) { write_elements(message, value_at); });
}

Check Sums::check(const Message& message, int end, std::int64_t start) const {
  return with_sums(*this, 0, end, start,
                   [&](auto value_at) { return check_elements(message, value_at); });
}

void poison_end_sums(const Message& message, ElementType type) {
  if (message.size == 0) return;
  message.fill(0, bytes_of(type), 0);
  message.fill(message.size - bytes_of(type), bytes_of(type), 0);
}

void write_small_sums(const Message& message, Pattern pattern, std::int64_t times) {
  write_elements(message, small_sums(pattern, times));
}

Check check_small_sums(const Message& message, Pattern pattern, std::int64_t times) {
  return check_elements(message, small_sums(pattern, times));
}

}  // namespace hopmark
