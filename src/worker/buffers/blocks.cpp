#include "buffers/blocks.hpp"

#include <utility>

#include "base/units.hpp"
#include "buffers/sums.hpp"

namespace hopmark {
namespace {

bool is_among(Flow::Ranks ranks, int rank) {
  return ranks == Flow::Ranks::all || (ranks == Flow::Ranks::root) == (rank == 0);
}

}  // namespace

Blocks::Blocks(Flow flow, const Case& which, const Team& team, Memory& memory)
    : flow_(flow),
      type_(element_type_of(which)),
      size_(which.number(axis::size)),
      rank_(team.rank()),
      ranks_(team.size()),
      blocks_out_(flow.is_personal && !flow.sums ? ranks_ : 1),
      blocks_in_(flow.from == Flow::Ranks::all && !flow.sums ? ranks_ : 1) {
  if (!is_among(flow.from, rank_)) blocks_out_ = 0;
  if (!is_among(flow.to, rank_)) blocks_in_ = 0;
  const std::int64_t out_bytes = size_ * blocks_out_;
  const std::int64_t in_bytes =
      flow.sums && flow.is_personal
          ? bytes_of(type_) * (first_element_of(rank_ + 1) - first_element_of(rank_))
          : size_ * blocks_in_;
  const std::int64_t out_room = round_up(out_bytes + guard_bytes, 4096);
  std::uint8_t* data = memory.take(out_room + in_bytes + guard_bytes);
  source_ = {&memory, data, out_bytes, out_bytes + guard_bytes, source_guard};
  destination_ = {&memory, data + out_room, in_bytes, in_bytes + guard_bytes, destination_guard};
}

std::int64_t Blocks::first_element_of(int rank) const {
  return size_ / bytes_of(type_) * rank / ranks_;
}

// How often a rank adds its addends. Neighbours differ, so that neither can stand in for the other.
// Where the type cannot hold a share of every rank, each payload picks some.
std::int64_t Blocks::weight_of(int rank) const {
  const int heaviest = type_ == ElementType::chars ? 2 : 15;
  const auto place = (pattern_.word(0) / 2 + static_cast<std::uint64_t>(rank)) %
                     static_cast<std::uint64_t>(ranks_);
  return std::cmp_less(place, most_addends(type_) / heaviest) ? 1 + rank % heaviest : 0;
}

// The last one has the buffer's guard.
Message Blocks::block(const Message& buffer, int index) const {
  const std::int64_t start = index * size_;
  return {buffer.memory, buffer.data + start, size_,
          start + size_ == buffer.size ? buffer.room - start : size_, buffer.guard};
}

void Blocks::prepare(Pattern pattern) {
  pattern_ = pattern;
  if (flow_.sums) {
    write_sums(source_, pattern, weight_of(rank_), type_);
    write_sums(destination_, pattern, 0, type_);
    return;
  }
  for (int to = 0; to < blocks_out_; ++to) block(source_, to).write(payload(rank_, to));
  for (int from = 0; from < blocks_in_; ++from) {
    block(destination_, from).write(payload(from, rank_).poison());
  }
}

void Blocks::arm() const {
  if (flow_.sums) return poison_end_sums(destination_, type_);
  for (int from = 0; from < blocks_in_; ++from) {
    block(destination_, from).poison_ends(payload(from, rank_));
  }
}

// A rank's part in a call counts as one transfer.
Check Blocks::verify() const {
  if (flow_.sums) {
    std::int64_t weights = 0;
    for (int rank = 0; rank < ranks_; ++rank) weights += weight_of(rank);
    return check_sums(destination_, pattern_.from(flow_.is_personal ? first_element_of(rank_) : 0),
                      weights, type_);
  }
  Check wrong;
  for (int from = 0; from < blocks_in_ && !wrong; ++from) {
    add_check(wrong, block(destination_, from).check(payload(from, rank_)), from * size_);
  }
  return wrong;
}

}  // namespace hopmark
