// shmem.put: shmem_putmem between symmetric buffers, from each PE to the next.

#include "engine/choose.hpp"
#include "shmem/kernels.hpp"
#include "shmem/symmetric.hpp"

namespace hopmark::shmem {
namespace {

struct Remote {
  static constexpr auto name = "remote";
  static void complete() { shmem_quiet(); }
};

// The barrier that follows each batch completes its puts.
struct Local {
  static constexpr auto name = "local";
  static void complete() {}
};

template <class Completion>
class Put final : public Kernel {
 public:
  explicit Put(const Job<Team>& job)
      : team_(job.team),
        size_(job.which.number("size")),
        room_(round_up(size_ + guard_bytes, 4096)),
        memory_(allocate_symmetric(2 * room_)),
        source_{memory_.get(), size_, room_, source_guard},
        destination_{memory_.get() + room_, size_, room_, destination_guard} {}

  void prepare(Pattern pattern) override {
    expected_ = pattern.derive(team_.previous());
    source_.write(pattern.derive(team_.rank()));
    destination_.write(expected_.poison());
  }

  void arm(std::int64_t /*repetitions*/) override { destination_.poison_ends(expected_); }

  void run(std::int64_t repetitions) override {
    for (; repetitions > 0; --repetitions) {
      shmem_putmem(destination_.data, source_.data, static_cast<std::size_t>(size_), target_);
      Completion::complete();
    }
  }

  Check verify() override { return destination_.check(expected_); }

 private:
  Team& team_;
  int target_ = team_.next();
  std::int64_t size_;
  std::int64_t room_;
  SymmetricMemory memory_;
  Message source_;
  Message destination_;
  Pattern expected_{0};
};

}  // namespace

std::unique_ptr<Kernel> make_put(const Job<Team>& job) {
  return choose<Remote, Local>(job.which.choice("completion"), [&]<class Completion>() {
    return std::make_unique<Put<Completion>>(job);
  });
}

}  // namespace hopmark::shmem
