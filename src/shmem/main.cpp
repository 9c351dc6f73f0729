// The worker of an OpenSHMEM library.

#include <fmt/format.h>
#include <shmem.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "shmem/kernels.hpp"
#include "shmem/symmetric.hpp"
#include "worker/worker.hpp"

namespace hopmark::shmem {
namespace {

class World final : public Team {
 public:
  [[nodiscard]] int rank() const override { return shmem_my_pe(); }
  [[nodiscard]] int size() const override { return shmem_n_pes(); }
  void barrier() override { shmem_barrier_all(); }

 private:
  static constexpr std::size_t board_bytes = 4096;

  // With gets, so that a library whose puts are at fault can still report it.
  void gather_bytes(const void* mine, void* all, std::size_t bytes) override {
    for (std::size_t done = 0; done < bytes; done += board_bytes) {
      const std::size_t piece = std::min(board_bytes, bytes - done);
      std::memcpy(board_.get(), static_cast<const char*>(mine) + done, piece);
      barrier();
      for (int pe = 0; pe < size(); ++pe) {
        char* place = static_cast<char*>(all) + static_cast<std::size_t>(pe) * bytes + done;
        shmem_getmem(place, board_.get(), piece, pe);
      }
      barrier();
    }
  }

  SymmetricMemory board_ = allocate_symmetric(board_bytes);
};

class ShmemLibrary final : public Library {
 public:
  ShmemLibrary() {
    shmem_init();
    world_ = std::make_unique<World>();
  }
  ~ShmemLibrary() override {
    world_.reset();
    shmem_finalize();
  }

  [[nodiscard]] std::string version() const override {
    std::array<char, SHMEM_MAX_NAME_LEN> name{};
    int major = 0;
    int minor = 0;
    shmem_info_get_name(name.data());
    shmem_info_get_version(&major, &minor);
    return fmt::format("OpenSHMEM {}.{} ({})", major, minor, name.data());
  }

  Team& world() override { return *world_; }

  std::unique_ptr<Team> pair(int /*peer*/) override {
    throw std::logic_error("no OpenSHMEM benchmark runs on a pair");
  }
  void rest() override { world_->barrier(); }

  std::unique_ptr<Kernel> make_kernel(const Job<Team>& job) override {
    return kernels.at(job.which.benchmark)(job);
  }

 private:
  std::unique_ptr<World> world_;
};

}  // namespace
}  // namespace hopmark::shmem

int main(int argc, char** argv) {
  return hopmark::worker_main({argv, argv + argc}, hopmark::Api::shmem,
                              [] { return std::make_unique<hopmark::shmem::ShmemLibrary>(); });
}
