#pragma once

#include <cstddef>
#include <cstring>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>
#include "base/text.hpp"

namespace hopmark {

// The ranks that work together. The engine decides only from what all of them have combined, so
// they agree on every count and every stop. Only rank 0 ever holds a value for each rank.
class Team {
 public:
  Team() = default;
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  virtual ~Team() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  virtual void barrier() = 0;

  [[nodiscard]] int next() const { return (rank() + 1) % size(); }
  [[nodiscard]] int previous() const { return (rank() + size() - 1) % size(); }
  // The rank at the same place in the team's other half.
  [[nodiscard]] int counterpart() const { return (rank() + size() / 2) % size(); }
  [[nodiscard]] bool is_in_first_half() const { return rank() < size() / 2; }

  // Joins the ranks' values in their order, with join(lower, higher). All get the same bits.
  template <class T>
  T combine(T mine, const auto& join) {
    static_assert(std::is_trivially_copyable_v<T>);
    combine_bytes(&mine, sizeof mine, [&](const void* bytes) {
      T higher = mine;
      std::memcpy(&higher, bytes, sizeof higher);
      mine = join(mine, higher);
    });
    return mine;
  }
  template <class T>
  T of_rank_0(const T& mine) {
    return combine(mine, [](const T& lower, const T& /*higher*/) { return lower; });
  }
  double maximum(double mine);
  double sum(double mine);
  bool any(bool mine) { return combine(mine, std::logical_or()); }
  // The largest of all ranks at each index.
  std::vector<double> maxima(std::vector<double> mine);
  // The lowest rank's text that is not empty, on every rank.
  std::string first_text(std::string mine);

  // Each rank's value on rank 0, and nothing on the others.
  template <class T>
  std::vector<T> gather(const T& mine) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(rank() == 0 ? static_cast<std::size_t>(size()) : 0);
    gather_bytes(&mine, all.data(), sizeof mine);
    return all;
  }
  Words gather_text(std::string mine);
  // Rank 0 gives a text for each rank, and each gets its own.
  std::string scatter_text(const Words& all);

  // For a library with collectives to measure.
  virtual void send(int /*rank*/, double /*value*/) {}
  virtual double receive(int /*rank*/) { return 0; }
  virtual void drive_progress() {}

 protected:
  // Joins a higher rank's bytes into the own value.
  using Join = std::function<void(const void*)>;

 private:
  virtual void combine_bytes(void* value, std::size_t bytes, const Join& join) = 0;
  virtual void gather_bytes(const void* mine, void* all, std::size_t bytes) = 0;
  virtual void scatter_bytes(const void* all, void* mine, std::size_t bytes) = 0;
  std::size_t longest(std::size_t mine);
};

}  // namespace hopmark
