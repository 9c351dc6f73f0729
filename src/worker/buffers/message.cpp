#include "buffers/message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace hopmark {
namespace {

constexpr std::int64_t word_bytes = 8;

std::int64_t place_of(const Message& message, std::int64_t payload_offset) {
  return payload_offset / word_bytes * word_bytes * message.stride + payload_offset % word_bytes;
}

// The loops over whole buffers have no early exit, and a constant step where the payload is
// contiguous, so that the compiler can vectorize them.
using Contiguous = std::integral_constant<std::int64_t, word_bytes>;

bool words_match(const std::uint8_t* data, std::int64_t words, auto step, Pattern expected) {
  std::uint64_t differences = 0;
  for (std::int64_t i = 0; i < words; ++i) {
    std::uint64_t word = 0;
    std::memcpy(&word, data + i * step, sizeof word);
    differences |= word ^ expected.word(i);
  }
  return differences == 0;
}

void write_words(std::uint8_t* data, std::int64_t words, auto step, Pattern pattern) {
  for (std::int64_t i = 0; i < words; ++i) {
    const std::uint64_t word = pattern.word(i);
    std::memcpy(data + i * step, &word, sizeof word);
  }
}

bool words_match(const Message& message, Pattern expected) {
  const std::int64_t words = message.size / word_bytes;
  return message.stride == 1
             ? words_match(message.data, words, Contiguous(), expected)
             : words_match(message.data, words, word_bytes * message.stride, expected);
}

Check check_guard_between(const Message& message, std::int64_t from, std::int64_t to) {
  int differences = 0;
  for (std::int64_t i = from; i < to; ++i) differences |= message.data[i] ^ message.guard;
  if (differences == 0) return std::nullopt;
  while (message.data[from] == message.guard) ++from;
  return Mismatch{Mismatch::Part::guard, from, message.guard, message.data[from]};
}

Check check_loaded_guard(const Message& view) {
  const std::int64_t step = word_bytes * view.stride;
  for (std::int64_t start = 0; view.stride > 1 && start < view.size * view.stride; start += step) {
    if (Check gap = check_guard_between(view, start + word_bytes, start + step)) return gap;
  }
  return check_guard_between(view, view.size * view.stride, view.room);
}

}  // namespace

void add_check(Check& total, const Check& more, std::int64_t offset) {
  if (!more) return;
  if (total) {
    total->transfers += more->transfers;
  } else {
    total = more;
    total->offset += offset;
  }
}

std::string describe(const Mismatch& mismatch, int rank) {
  if (mismatch.part == Mismatch::Part::barrier) {
    return fmt::format("rank {} left the barrier before rank {} entered it",
                       static_cast<int>(mismatch.found), static_cast<int>(mismatch.expected));
  }
  if (mismatch.part == Mismatch::Part::sum) {
    return fmt::format("rank {}, offset {}: expected the sum {:.19g}, found {:.19g}", rank,
                       mismatch.offset, mismatch.expected, mismatch.found);
  }
  return fmt::format(
      "rank {}, offset {}: expected {:#04x}, found {:#04x}{}{}", rank, mismatch.offset,
      static_cast<int>(mismatch.expected), static_cast<int>(mismatch.found),
      mismatch.part == Mismatch::Part::guard ? " outside the payload" : "",
      mismatch.sender ? fmt::format(", in the message from rank {}", *mismatch.sender) : "");
}

Message Message::loaded() const {
  Message view = *this;
  view.data = memory->load(data, room);
  return view;
}

void Message::fill(std::int64_t offset, std::int64_t bytes, std::uint8_t value) const {
  std::fill_n(memory->draft(data + offset, bytes), bytes, value);
  memory->store(data + offset, bytes);
}

void Message::write(Pattern pattern) const {
  std::uint8_t* bytes = memory->draft(data, room);
  const std::int64_t words = size / word_bytes;
  std::fill(bytes + (stride == 1 ? size : 0), bytes + room, guard);
  if (stride == 1) {
    write_words(bytes, words, Contiguous(), pattern);
  } else {
    write_words(bytes, words, word_bytes * stride, pattern);
  }
  for (std::int64_t i = words * word_bytes; i < size; ++i) bytes[i] = pattern.byte(i);
  memory->store(data, room);
}

void Message::poison_ends(Pattern expected) const {
  if (size == 0) return;
  fill(0, 1, expected.poison().byte(0));
  fill(place_of(*this, size - 1), 1, expected.poison().byte(size - 1));
}

Check Message::check(Pattern expected) const {
  const Message view = loaded();
  Check wrong;
  for (std::int64_t i = words_match(view, expected) ? size - size % word_bytes : 0; i < size;) {
    const std::int64_t place = place_of(view, i);
    if (const std::uint64_t word = expected.word(i / word_bytes);
        i % word_bytes == 0 && i + word_bytes <= size &&
        std::memcmp(view.data + place, &word, sizeof word) == 0) {
      i += word_bytes;
    } else if (view.data[place] == expected.byte(i)) {
      ++i;
    } else {
      add_check(wrong,
                Mismatch{Mismatch::Part::payload, place, expected.byte(i), view.data[place]});
      i = next_piece(i);
    }
  }
  return wrong ? wrong : check_loaded_guard(view);
}

Check Message::check_guard() const { return check_loaded_guard(loaded()); }

}  // namespace hopmark
