#include "shmem/team.hpp"

#include <shmem.h>
#include <algorithm>
#include <cstring>
#include <vector>

namespace hopmark::shmem {

ShmemTeam::ShmemTeam(Members pes, Board& board, const Arena& arena)
    : pes_(pes), rank_(pes.place_of(shmem_my_pe())), board_(board), arena_(arena) {}

// Since OpenSHMEM 1.5, only atomics may change a variable that is waited for.
void ShmemTeam::barrier() {
  shmem_quiet();
  if (size() == shmem_n_pes()) return shmem_sync_all();
  ++barriers_;
  if (rank_ == 0) {
    shmem_int_wait_until(&board_.arrivals, SHMEM_CMP_GE, barriers_ * (size() - 1));
    for (int other = 1; other < size(); ++other)
      shmem_int_atomic_set(&board_.releases, barriers_, pe(other));
    shmem_quiet();
  } else {
    shmem_int_atomic_inc(&board_.arrivals, pe(0));
    shmem_quiet();
    shmem_int_wait_until(&board_.releases, SHMEM_CMP_GE, barriers_);
  }
}

void ShmemTeam::drive_progress() { shmem_quiet(); }

void ShmemTeam::combine_bytes(void* value, std::size_t bytes, const Join& join) {
  std::vector<char> all(rank_ == 0 ? bytes * static_cast<std::size_t>(size()) : 0);
  gather_bytes(value, all.data(), bytes);
  for (std::size_t start = bytes; start < all.size(); start += bytes) join(&all[start]);
  for (std::size_t start = 0; start < all.size(); start += bytes)
    std::memcpy(&all[start], value, bytes);
  scatter_bytes(all.data(), value, bytes);
}

void ShmemTeam::gather_bytes(const void* mine, void* all, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += board_.notice.size()) {
    const std::size_t piece = std::min(board_.notice.size(), bytes - done);
    std::memcpy(board_.notice.data(), static_cast<const char*>(mine) + done, piece);
    barrier();
    for (int rank = 0; rank_ == 0 && rank < size(); ++rank) {
      shmem_char_get(static_cast<char*>(all) + static_cast<std::size_t>(rank) * bytes + done,
                     board_.notice.data(), piece, pe(rank));
    }
    barrier();
  }
}

void ShmemTeam::scatter_bytes(const void* all, void* mine, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += board_.answer.size()) {
    const std::size_t piece = std::min(board_.answer.size(), bytes - done);
    for (int rank = 0; rank_ == 0 && rank < size(); ++rank) {
      shmem_char_put(board_.answer.data(),
                     static_cast<const char*>(all) + static_cast<std::size_t>(rank) * bytes + done,
                     piece, pe(rank));
    }
    barrier();
    std::memcpy(static_cast<char*>(mine) + done, board_.answer.data(), piece);
    barrier();
  }
}

}  // namespace hopmark::shmem
