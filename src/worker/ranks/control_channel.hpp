#pragma once

#include <memory>
#include <string>

#include "ranks/team.hpp"

namespace hopmark {

// Messages between single ranks. Unlike a collective, they use no link but the one between the two.
class ControlChannel {
 public:
  ControlChannel() = default;
  ControlChannel(const ControlChannel&) = delete;
  ControlChannel& operator=(const ControlChannel&) = delete;
  virtual ~ControlChannel() = default;

  struct ControlMessage {
    int sender;
    std::string text;
  };
  static constexpr std::size_t longest_text = 8192;

  virtual void send(int rank, const std::string& text) = 0;
  // From any rank. While it waits, it leaves its core to others.
  virtual ControlMessage receive() = 0;
  // The team of this rank and one other, which no third takes part in making.
  virtual std::unique_ptr<Team> pair_with(int rank, bool comes_first) = 0;
};

}  // namespace hopmark
