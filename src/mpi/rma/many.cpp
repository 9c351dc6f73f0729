// rma.many: many small operations on ints in one epoch, to consecutive places at the next rank.

#include "engine/choose.hpp"
#include "engine/sums.hpp"
#include "mpi/kernels.hpp"
#include "mpi/rma/epochs.hpp"

namespace hopmark::mpi {
namespace {

struct Put {
  static constexpr auto name = "put";
  static void issue(void* local, int ints, int target, MPI_Aint place, MPI_Win window) {
    MPI_Put(local, ints, MPI_INT, target, place, ints, MPI_INT, window);
  }
};

struct Accumulate {
  static constexpr auto name = "accumulate";
  static void issue(void* local, int ints, int target, MPI_Aint place, MPI_Win window) {
    MPI_Accumulate(local, ints, MPI_INT, target, place, ints, MPI_INT, MPI_SUM, window);
  }
};

struct Get {
  static constexpr auto name = "get";
  static void issue(void* local, int ints, int target, MPI_Aint place, MPI_Win window) {
    MPI_Get(local, ints, MPI_INT, target, place, ints, MPI_INT, window);
  }
};

template <class Operation, class Epochs, bool has_barrier>
class Many final : public EpochKernel {
 public:
  explicit Many(const MpiJob& job)
      : team_(job.team),
        size_(job.which.number("size")),
        bytes_(size_ * job.which.number("count")),
        window_(job, bytes_ + guard_bytes),
        epochs_(window_, job.team),
        local_(job.scratch.take(bytes_ + guard_bytes)),
        source_{gets ? window_.memory() : local_, bytes_, bytes_ + guard_bytes, source_guard},
        destination_{gets ? local_ : window_.memory(), bytes_, bytes_ + guard_bytes,
                     destination_guard} {}

  void prepare(Pattern pattern) override {
    expected_ = pattern.derive(gets ? team_.next() : team_.previous());
    epochs_done_ = 0;
    epochs_.access([&] {
      if constexpr (sums) {
        write_sums(source_, pattern.derive(team_.rank()), 1);
        write_sums(destination_, expected_, 0);
      } else {
        source_.write(pattern.derive(team_.rank()));
        destination_.write(expected_.poison());
      }
    });
  }

  void arm(std::int64_t /*repetitions*/) override {
    if constexpr (!sums) epochs_.access([&] { destination_.poison_ends(expected_); });
  }

  void run(std::int64_t repetitions) override {
    for (; repetitions > 0; --repetitions) {
      issue();
      close();
    }
  }

  void issue() override {
    const int ints = static_cast<int>(size_ / 4);
    epochs_.open();
    for (MPI_Aint place = 0; place < bytes_; place += size_) {
      Operation::issue(local_ + place, ints, target_, place, window_.get());
    }
  }

  void close() override {
    if constexpr (has_barrier) team_.barrier();
    epochs_.close();
    ++epochs_done_;
  }

  Check verify() override {
    Check mismatch;
    epochs_.access([&] {
      mismatch =
          sums ? check_sums(destination_, expected_, epochs_done_) : destination_.check(expected_);
    });
    return mismatch;
  }

 private:
  static constexpr bool gets = std::is_same_v<Operation, Get>;
  static constexpr bool sums = std::is_same_v<Operation, Accumulate>;

  MpiTeam& team_;
  int target_ = team_.next();
  std::int64_t size_;
  std::int64_t bytes_;
  Window window_;
  Epochs epochs_;
  std::uint8_t* local_;
  Message source_;
  Message destination_;
  Pattern expected_{0};
  std::int64_t epochs_done_ = 0;
};

}  // namespace

std::unique_ptr<Kernel> make_rma_many(const MpiJob& job) {
  return choose<Put, Accumulate, Get>(job.which.choice("op"), [&]<class Operation>() {
    return choose<FenceEpochs, LockEpochs, PscwEpochs>(
        job.which.choice("sync"), [&]<class Epochs>() -> std::unique_ptr<Kernel> {
          if (job.which.choice("barrier") == "on") {
            return std::make_unique<Many<Operation, Epochs, true>>(job);
          }
          return std::make_unique<Many<Operation, Epochs, false>>(job);
        });
  });
}

}  // namespace hopmark::mpi
