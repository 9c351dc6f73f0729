#include "buffers/blocks.hpp"

#include "base/units.hpp"

namespace hopmark {
namespace {

bool is_among(Flow::Ranks ranks, int rank) {
  return ranks == Flow::Ranks::all || (ranks == Flow::Ranks::root) == (rank == 0);
}

bool is_all_to_all(Flow flow) {
  return flow.is_personal && flow.from == Flow::Ranks::all && !flow.sums;
}

}  // namespace

Blocks::Blocks(Flow flow, const Case& which, const Team& team, Memory& memory)
    : flow_(flow),
      type_(element_type_of(which)),
      size_(which.number(axis::size)),
      rank_(team.rank()),
      ranks_(team.size()),
      blocks_out_(flow.is_personal && !flow.sums ? ranks_ : 1),
      blocks_in_(flow.from == Flow::Ranks::all && !flow.sums ? ranks_ : 1),
      is_skewed_(which.has(axis::counts("skewed"))),
      is_in_place_(which.has(axis::place("in_place")) && is_among(flow.from, rank_) &&
                   is_among(flow.to, rank_)),
      overwrites_input_(which.has(axis::place("in_place")) && (flow.sums || is_all_to_all(flow))) {
  // In place, the root of a scatter receives nothing, and all others send from where they receive.
  const bool scatters = flow.from == Flow::Ranks::root;
  if (!is_among(flow.from, rank_) || (is_in_place_ && !scatters)) blocks_out_ = 0;
  if (!is_among(flow.to, rank_) || (is_in_place_ && scatters)) blocks_in_ = 0;
  const auto bytes_in = [&](int blocks) {
    return blocks == 1 ? bytes_of_block(rank_) : size_ * blocks;
  };
  const std::int64_t out_bytes = bytes_in(blocks_out_);
  const std::int64_t in_bytes =
      flow.sums && flow.is_personal && !is_in_place_
          ? bytes_of(type_) * (first_element_of(rank_ + 1) - first_element_of(rank_))
          : bytes_in(blocks_in_);
  const std::int64_t out_room = round_up(out_bytes + guard_bytes, 4096);
  std::uint8_t* data = memory.take(out_room + in_bytes + guard_bytes);
  source_ = {&memory, data, out_bytes, out_bytes + guard_bytes, source_guard};
  destination_ = {&memory, data + out_room, in_bytes, in_bytes + guard_bytes, destination_guard};
}

std::int64_t Blocks::first_element_of(int rank) const {
  return size_ / bytes_of(type_) * rank / ranks_;
}

// Skewed blocks rise in equal steps, and add up to as much as even ones. All-to-all, a rank's row
// starts at its own step, so that two ranks send each other the same amount.
std::int64_t Blocks::start_of(int other) const {
  if (!is_skewed_) return size_ * other;
  const auto before = [&](std::int64_t step) {
    const std::int64_t within = step % ranks_;
    return step / ranks_ * ranks_ * size_ + size_ * within * (within + 1) / (ranks_ + 1);
  };
  const int first = is_all_to_all(flow_) ? rank_ : 0;
  return before(first + other) - before(first);
}

// The last one has the buffer's guard.
Message Blocks::block(const Message& buffer, int blocks, int index) const {
  if (blocks == 1) return buffer;
  const std::int64_t start = start_of(index);
  return {buffer.memory, buffer.data + start, bytes_of_block(index),
          index + 1 == blocks ? buffer.room - start : bytes_of_block(index), buffer.guard};
}

void Blocks::prepare(Pattern pattern) {
  pattern_ = pattern;
  if (flow_.sums) {
    sums().write(source_, rank_, rank_ + 1);
    if (is_in_place_) return sums().write(destination_, rank_, rank_ + 1);
    destination_.fill(0, destination_.size, 0);
    destination_.fill(destination_.size, guard_bytes, destination_guard);
    return;
  }
  for (int to = 0; to < blocks_out_; ++to)
    block(source_, blocks_out_, to).write(payload(rank_, to));
  for (int from = 0; from < blocks_in_; ++from) {
    const Pattern arriving =
        keeps_block(from) ? payload(from, rank_) : payload(from, rank_).poison();
    block(destination_, blocks_in_, from)
        .write(overwrites_input_ ? payload(rank_, from) : arriving);
  }
}

// It leaves the guard as the calls so far have left it.
void Blocks::restore_input() const {
  if (!is_in_place_) return;
  Message input = destination_;
  input.room = input.size;
  if (flow_.sums) return sums().write(input, rank_, rank_ + 1);
  for (int to = 0; to < blocks_in_; ++to) block(input, blocks_in_, to).write(payload(rank_, to));
}

void Blocks::arm() const {
  if (is_in_place_ && overwrites_input_) return;
  if (flow_.sums) return poison_end_sums(destination_, type_);
  for (int from = 0; from < blocks_in_; ++from) {
    if (!keeps_block(from)) block(destination_, blocks_in_, from).poison_ends(payload(from, rank_));
  }
}

// A rank's part in a call counts as one transfer.
Check Blocks::verify() const {
  Check wrong;
  if (flow_.sums) {
    // In place, a split sum leaves the rest of the buffer undefined.
    Message result = destination_;
    if (flow_.is_personal)
      result.size = bytes_of(type_) * (first_element_of(rank_ + 1) - first_element_of(rank_));
    result.room = result.size;
    wrong = sums().check(result, flow_.is_prefix ? rank_ + 1 : ranks_,
                         flow_.is_personal ? first_element_of(rank_) : 0);
    return wrong ? wrong : destination_.check_guard();
  }
  for (int from = 0; from < blocks_in_ && !wrong; ++from) {
    add_check(wrong, block(destination_, blocks_in_, from).check(payload(from, rank_)),
              blocks_in_ > 1 ? start_of(from) : 0);
  }
  return wrong;
}

}  // namespace hopmark
