#pragma once

#include <cstdint>
#include <vector>

#include "buffers/memory.hpp"
#include "buffers/message.hpp"
#include "buffers/sums.hpp"
#include "ranks/team.hpp"

namespace hopmark {

// Who gives what to whom in a collective. The root is rank 0.
struct Flow {
  enum class Ranks { root, others, all };

  Ranks from;
  Ranks to;
  bool is_personal = false;  // each receiver gets data of its own
  bool sums = false;
  bool is_prefix = false;  // a rank's sum ends with its own addend
};

// One rank's buffers in a collective, and what they must hold after it.
class Blocks {
 public:
  Blocks(Flow flow, const Case& which, const Team& team, Memory& memory);

  [[nodiscard]] std::uint8_t* out() const { return source_.data; }
  [[nodiscard]] std::uint8_t* in() const { return destination_.data; }
  // Whether this rank passes MPI_IN_PLACE.
  [[nodiscard]] bool is_in_place() const { return is_in_place_; }
  // Whether a call leaves no input for the next, on some rank.
  [[nodiscard]] bool overwrites_input() const { return overwrites_input_; }
  // Where sums are personal, the size is split: the index of each rank's first element.
  [[nodiscard]] std::int64_t first_element_of(int rank) const;
  // In a buffer with a block for each rank, where that of `other` starts.
  [[nodiscard]] std::int64_t start_of(int other) const;
  [[nodiscard]] std::int64_t bytes_of_block(int other) const {
    return start_of(other + 1) - start_of(other);
  }

  void prepare(Pattern pattern);
  void restore_input() const;
  void arm() const;
  [[nodiscard]] Check verify() const;

 private:
  [[nodiscard]] Message block(const Message& buffer, int blocks, int index) const;
  [[nodiscard]] Pattern payload(int from, int to) const {
    return pattern_.derive(from).derive(flow_.is_personal ? to : 0);
  }
  [[nodiscard]] Sums sums() const { return {pattern_, type_, ranks_}; }
  [[nodiscard]] bool keeps_block(int from) const { return is_in_place_ && from == rank_; }

  Flow flow_;
  ElementType type_;
  std::int64_t size_;
  int rank_;
  int ranks_;
  int blocks_out_;
  int blocks_in_;
  bool is_skewed_;
  bool is_in_place_;
  bool overwrites_input_;
  Message source_{};
  Message destination_{};
  Pattern pattern_{0};
};

}  // namespace hopmark
