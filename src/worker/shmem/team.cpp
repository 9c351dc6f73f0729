#include "shmem/team.hpp"

#include <algorithm>
#include <cstring>

namespace hopmark::shmem {

ShmemTeam::ShmemTeam(std::vector<int> pes, Board& board, const Arena& arena)
    : pes_(std::move(pes)),
      rank_(static_cast<int>(std::ranges::find(pes_, shmem_my_pe()) - pes_.begin())),
      board_(board),
      arena_(arena) {}

void ShmemTeam::barrier() {
  shmem_quiet();
  if (size() == shmem_n_pes()) return shmem_sync_all();
  ++barriers_;
  if (rank_ == 0) {
    shmem_int_wait_until(&board_.arrivals, SHMEM_CMP_GE, barriers_ * (size() - 1));
    for (int other = 1; other < size(); ++other)
      shmem_int_p(&board_.releases, barriers_, pe(other));
    shmem_quiet();
  } else {
    shmem_int_atomic_inc(&board_.arrivals, pe(0));
    shmem_quiet();
    shmem_int_wait_until(&board_.releases, SHMEM_CMP_GE, barriers_);
  }
}

void ShmemTeam::gather_bytes(const void* mine, void* all, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += board_.notice.size()) {
    const std::size_t piece = std::min(board_.notice.size(), bytes - done);
    std::memcpy(board_.notice.data(), static_cast<const char*>(mine) + done, piece);
    barrier();
    for (std::size_t rank = 0; rank < pes_.size(); ++rank) {
      shmem_char_get(static_cast<char*>(all) + rank * bytes + done, board_.notice.data(), piece,
                     pes_[rank]);
    }
    barrier();
  }
}

}  // namespace hopmark::shmem
