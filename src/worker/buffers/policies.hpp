#pragma once

#include <cstdint>
#include <utility>

#include "buffers/message.hpp"
#include "catalog/message_slots.hpp"

// The values of the axis `buffers`: where each round trip of a pair sends from and receives into.
// `rank` is 0 for the one that starts. A policy is a small value; its copy walks the same way.
namespace hopmark {

class Slots {
 public:
  Slots(const MessageSlots& slots, Memory& memory, std::uint8_t* start)
      : slots_(slots), memory_(&memory), start_(start) {}

  [[nodiscard]] std::int64_t count() const { return slots_.count; }
  [[nodiscard]] std::int64_t depth() const { return slots_.depth; }
  [[nodiscard]] std::uint8_t* at(std::int64_t index) const {
    return start_ + index * slots_.slot_bytes;
  }
  [[nodiscard]] Message message(std::uint8_t* data, std::uint8_t guard) const {
    return {memory_, data, slots_.size, slots_.slot_bytes, guard, slots_.stride};
  }

 private:
  MessageSlots slots_;
  Memory* memory_;
  std::uint8_t* start_;
};

class HotBuffers {
 public:
  static constexpr auto name = "hot";

  HotBuffers(const Slots& slots, int rank);

  [[nodiscard]] std::uint8_t* out() const { return source_.data; }
  [[nodiscard]] std::uint8_t* in() const { return destination_.data; }
  void stamp() {}
  void advance() {}

  void prepare(Pattern pattern);
  void arm() const { destination_.poison_ends(expected_); }
  [[nodiscard]] Check verify() const;

 private:
  Message source_;
  Message destination_;
  int rank_;
  Pattern expected_{0};
};

// One buffer to send from, and one for each of the receives that are pending at once.
class HotBurstBuffers {
 public:
  static constexpr auto name = "hot";

  HotBurstBuffers(const Slots& slots, int rank);

  [[nodiscard]] std::uint8_t* out() const { return slots_.at(0); }
  [[nodiscard]] std::uint8_t* in() const { return slots_.at(slot_); }
  void advance() {
    if (++slot_ == slots_.count()) slot_ = first_in_;
  }

  void prepare(Pattern pattern);
  void arm() const;
  [[nodiscard]] Check verify() const;

 protected:
  Slots slots_;
  int rank_;
  std::int64_t first_in_;  // 0 where only rank 0 sends, and only rank 1 receives
  std::int64_t slot_;
  Pattern expected_{0};
};

// All messages in flight share one receive buffer, as in OSU, and so only the last can be checked.
// The first burst of each payload, which is never timed, has a place for each.
class SingleBurstBuffers : public HotBurstBuffers {
 public:
  static constexpr auto name = "single";

  using HotBurstBuffers::HotBurstBuffers;

  void advance() {
    if (slot_ + 1 < slots_.count()) ++slot_;
  }

  void prepare(Pattern pattern) {
    slot_ = first_in_;
    HotBurstBuffers::prepare(pattern);
  }
  void arm() const {
    slots_.message(slots_.at(slots_.count() - 1), destination_guard).poison_ends(expected_);
  }
};

class ColdBuffers {
 public:
  static constexpr auto name = "cold";

  ColdBuffers(const Slots& slots, int rank);

  [[nodiscard]] std::uint8_t* out() const { return slots_.at(2 * slot_); }
  [[nodiscard]] std::uint8_t* in() const { return slots_.at(2 * slot_ + 1); }
  void stamp() {}
  void advance() {
    slot_ += step_;
    if (slot_ >= places_) slot_ -= places_;
    ++trips_;
  }

  void prepare(Pattern pattern);
  // Touches nothing, which would warm it.
  void arm() const {}
  [[nodiscard]] Check verify() const;

 private:
  Slots slots_;
  int rank_;
  std::int64_t places_;  // each is a slot to send from and one to receive into
  std::int64_t step_;
  std::int64_t slot_ = 0;
  std::int64_t trips_ = 0;
  Pattern pattern_{0};
};

// Two buffers in turn, since the next receive may be posted while the last is being sent. Rank 0
// counts the trips in the first byte, so that a lost transfer shows at the end.
class EchoBuffers {
 public:
  static constexpr auto name = "echo";

  EchoBuffers(const Slots& slots, int rank);

  [[nodiscard]] std::uint8_t* out() const { return rank_ == 0 ? last_ : next_; }
  [[nodiscard]] std::uint8_t* in() const { return next_; }
  void stamp() { *last_ = static_cast<std::uint8_t>(*last_ + increment_); }
  void advance() {
    std::swap(last_, next_);
    ++trips_;
  }

  void prepare(Pattern pattern);
  void arm() const {}
  [[nodiscard]] Check verify() const;

 private:
  [[nodiscard]] Message message(std::uint8_t* data) const;

  Slots slots_;
  int rank_;
  std::uint8_t* last_;
  std::uint8_t* next_;
  int increment_;
  std::int64_t trips_ = 0;
  Pattern pattern_{0};
};

}  // namespace hopmark
