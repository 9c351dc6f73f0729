#pragma once

#include <vector>
#include "buffers/message.hpp"
#include "catalog/exchange.hpp"
#include "ranks/team.hpp"

namespace hopmark {

// The messages that one rank sends, or those that it receives, in one exchange. Each has a guard.
class Faces {
 public:
  Faces(std::vector<Transfer> transfers, std::uint8_t guard);

  [[nodiscard]] std::size_t size() const { return transfers_.size(); }
  [[nodiscard]] const Transfer& operator[](std::size_t index) const { return transfers_[index]; }
  [[nodiscard]] std::int64_t offset_of(std::size_t index) const { return offsets_[index]; }
  [[nodiscard]] std::uint8_t* data(std::size_t index = 0) const { return data_ + offsets_[index]; }
  [[nodiscard]] int count(std::size_t index) const {
    return static_cast<int>(transfers_[index].bytes);
  }
  [[nodiscard]] std::int64_t total_bytes() const { return offsets_.back(); }

  void place_at(Memory& memory, std::uint8_t* data);
  // A message's payload depends on its sender and its step, so a misrouted one fails the check.
  void write_payloads(Pattern pattern, int sender) const;
  void poison(Pattern pattern) const;
  void poison_ends(Pattern pattern) const;
  [[nodiscard]] Check check(Pattern pattern) const;

 private:
  [[nodiscard]] Message message(std::size_t index) const;
  [[nodiscard]] Pattern arriving(Pattern pattern, std::size_t index) const {
    return pattern.derive(transfers_[index].peer).derive(transfers_[index].step);
  }

  std::vector<Transfer> transfers_;
  std::vector<std::int64_t> offsets_{0};
  std::uint8_t guard_;
  Memory* memory_ = nullptr;
  std::uint8_t* data_ = nullptr;
};

// This rank's part in a case of p2p.exchange, or else why it has none. All ranks call it. Only rank
// 0 reads a pattern file.
std::variant<Neighbours, std::string> find_neighbours(const Case& which, Team& team);

}  // namespace hopmark
