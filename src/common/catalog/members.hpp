#pragma once

namespace hopmark {

// The ranks that take part in a case: the first `front`, and `back` more from `back_start` on.
struct Members {
  int front;
  int back_start = 0;
  int back = 0;

  [[nodiscard]] int size() const { return front + back; }
  [[nodiscard]] int at(int place) const {
    return place < front ? place : back_start + place - front;
  }
  [[nodiscard]] int last() const { return at(size() - 1); }
  // Negative for a rank that is no member.
  [[nodiscard]] int place_of(int rank) const {
    if (rank < front) return rank;
    return rank >= back_start && rank < back_start + back ? front + rank - back_start : -1;
  }
};

}  // namespace hopmark
