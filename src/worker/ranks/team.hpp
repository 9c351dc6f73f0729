#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

namespace hopmark {

// The ranks that work together. The engine decides only from what all of them have gathered, so
// they agree on every count and every stop.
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

  // Each rank's value, on every rank.
  template <class T>
  std::vector<T> gather(const T& mine) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(static_cast<std::size_t>(size()));
    gather_bytes(&mine, all.data(), sizeof mine);
    return all;
  }
  std::vector<std::string> gather_text(std::string mine);

  // The largest of all ranks at each index.
  virtual std::vector<double> maxima(std::vector<double> mine);
  double maximum(double mine) { return maxima({mine}).front(); }

  // For a library with collectives to measure. No kernel may have a receive pending.
  virtual void send(int /*rank*/, double /*value*/) {}
  virtual double receive(int /*rank*/) { return 0; }
  virtual void drive_progress() {}

  // The lowest rank's text that is not empty, on every rank.
  std::string first_text(const std::string& mine);

 private:
  virtual void gather_bytes(const void* mine, void* all, std::size_t bytes) = 0;
};

}  // namespace hopmark
