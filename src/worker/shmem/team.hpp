#pragma once

#include <array>

#include "engine/library.hpp"
#include "shmem/symmetric.hpp"

namespace hopmark::shmem {

// The symmetric variables of the engine's own traffic.
struct Board {  // NOLINT(clang-analyzer-optin.performance.Padding): polled words get a line each
  std::array<char, page_bytes> notice;  // for rank 0
  std::array<char, page_bytes> answer;  // from rank 0

  int arrivals;
  alignas(64) int releases;
  alignas(64) int rests;
};

// Some of the PEs, since OpenSHMEM 1.4 has no teams. It uses none of the calls that are measured,
// so a library in which those are at fault can still report it.
class ShmemTeam final : public Team {
 public:
  // Unless `pes` are all, the board's counters must be 0.
  ShmemTeam(Members pes, Board& board, const Arena& arena);

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return pes_.size(); }
  // Also completes this PE's puts.
  void barrier() override;
  void drive_progress() override;

  [[nodiscard]] int pe(int rank) const { return pes_.at(rank); }
  // As much as the case's footprint, at the same place on each PE.
  [[nodiscard]] std::uint8_t* memory() const { return arena_.memory(); }

 private:
  void combine_bytes(void* value, std::size_t bytes, const Join& join) override;
  void gather_bytes(const void* mine, void* all, std::size_t bytes) override;
  void scatter_bytes(const void* all, void* mine, std::size_t bytes) override;

  Members pes_;
  int rank_;
  Board& board_;
  const Arena& arena_;
  int barriers_ = 0;
};

using ShmemInputs = KernelInputs<ShmemTeam>;

}  // namespace hopmark::shmem
