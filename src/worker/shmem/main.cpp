// The worker of an OpenSHMEM library.

#include <dlfcn.h>
#include <shmem.h>

#include <array>
#include <chrono>
#include <thread>

#include "entry/worker_main.hpp"
#include "shmem/kernels.hpp"

namespace hopmark::shmem {
namespace {

struct Session {
  Session() { shmem_init(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { shmem_finalize(); }
};

class ShmemLibrary final : public Library {
 public:
  [[nodiscard]] std::string version() const override {
    std::array<char, SHMEM_MAX_NAME_LEN> name{};
    int major = 0;
    int minor = 0;
    shmem_info_get_name(name.data());
    shmem_info_get_version(&major, &minor);
    return "OpenSHMEM " + std::to_string(major) + "." + std::to_string(minor) + " (" + name.data() +
           ")";
  }

  [[nodiscard]] const void* code_address() const override {
    return dlsym(RTLD_DEFAULT, "shmem_info_get_version");
  }

  Team& world() override { return world_; }

  std::unique_ptr<Team> team_of(const Members& members) override {
    board_->arrivals = board_->releases = board_->rests = 0;
    world_.barrier();
    if (members.place_of(world_.rank()) < 0) return nullptr;
    return std::make_unique<ShmemTeam>(members, *board_, arena_);
  }

  void reserve(std::int64_t bytes) override { arena_.reserve(bytes); }

  // PE 0 is in every team, so it is the one to wake the others.
  void rest() override {
    if (world_.rank() == 0) {
      for (int pe = 0; pe < world_.size(); ++pe) shmem_int_atomic_set(&board_->rests, 1, pe);
    }
    // The quiet drives the library's progress.
    while (shmem_quiet(), shmem_int_test(&board_->rests, SHMEM_CMP_EQ, 1) == 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    world_.barrier();
  }

  std::unique_ptr<Kernel> make_kernel(const KernelInputs<Team>& inputs) override {
    return kernels.at(inputs.which.benchmark)({inputs.which, dynamic_cast<ShmemTeam&>(inputs.team),
                                               inputs.memory, inputs.cache_bytes,
                                               inputs.may_share_cores});
  }

 private:
  Session session_;
  std::unique_ptr<Board, void (*)(void*)> board_{
      static_cast<Board*>(shmem_align(page_bytes, sizeof(Board))), shmem_free};
  Arena arena_;
  ShmemTeam world_{Members{shmem_n_pes()}, *board_, arena_};
};

}  // namespace
}  // namespace hopmark::shmem

int main(int argc, char** argv) {
  return hopmark::worker_main({argv, argv + argc}, hopmark::shmem_api, [](bool /*with_threads*/) {
    return std::make_unique<hopmark::shmem::ShmemLibrary>();
  });
}
