#pragma once

#include <cstdint>
#include <vector>

#include "buffers/memory.hpp"
#include "buffers/message.hpp"
#include "catalog/datatype.hpp"
#include "ranks/team.hpp"

namespace hopmark {

// Who gives what to whom in a collective. The root is rank 0.
struct Flow {
  enum class Ranks { root, others, all };

  Ranks from;
  Ranks to;
  bool is_personal = false;  // each receiver gets data of its own
  bool sums = false;
};

// One rank's buffers in a collective, and what they must hold after it.
class Blocks {
 public:
  Blocks(Flow flow, const Case& which, const Team& team, Memory& memory);

  [[nodiscard]] std::uint8_t* out() const { return source_.data; }
  [[nodiscard]] std::uint8_t* in() const { return destination_.data; }
  // Where sums are personal, the size is split: the index of each rank's first element.
  [[nodiscard]] std::int64_t first_element_of(int rank) const;

  void prepare(Pattern pattern);
  void arm() const;
  [[nodiscard]] Check verify() const;

 private:
  [[nodiscard]] Message block(const Message& buffer, int index) const;
  [[nodiscard]] Pattern payload(int from, int to) const {
    return pattern_.derive(from).derive(flow_.is_personal ? to : 0);
  }
  [[nodiscard]] std::int64_t weight_of(int rank) const;

  Flow flow_;
  ElementType type_;
  std::int64_t size_;
  int rank_;
  int ranks_;
  int blocks_out_;
  int blocks_in_;
  Message source_{};
  Message destination_{};
  Pattern pattern_{0};
};

}  // namespace hopmark
