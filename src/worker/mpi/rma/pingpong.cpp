// rma.pingpong: a passive-target put, which the target finds by polling its window and answers.

#include "engine/choose.hpp"
#include "mpi/kernels.hpp"
#include "mpi/rma/polling.hpp"

namespace hopmark::mpi {
namespace {

// The first and the last byte of a message are the round trip's marker.
template <class Poll, class Progress>
class RmaPingPong final : public Kernel {
 public:
  explicit RmaPingPong(const MpiInputs& inputs)
      : team_(inputs.team),
        peer_(inputs.team.next()),
        size_(inputs.which.number(axis::size)),
        window_(inputs, size_ + guard_bytes),
        poll_(window_, inputs.team),
        source_{&inputs.memory, inputs.memory.take(size_ + guard_bytes), size_, size_ + guard_bytes,
                source_guard},
        inbox_{&inputs.memory, window_.memory(), size_, size_ + guard_bytes, destination_guard} {
    if constexpr (std::is_same_v<Progress, NoProgress>)
      require_passive_progress(poll_, team_, source_, inbox_);
  }

  void prepare(Pattern pattern) override {
    expected_ = pattern.derive(peer_);
    source_.write(pattern.derive(team_.rank()));
    wrong_marker_.reset();
    seen_ = {marker_, marker_};
    poll_.update([&] {
      inbox_.write(expected_.poison());
      mark(inbox_, seen_);
    });
  }

  void run(std::int64_t repetitions) override {
    if (team_.rank() == 0) {
      for (; repetitions > 0; --repetitions) {
        ++marker_;
        put();
        await();
      }
    } else {
      for (; repetitions > 0; --repetitions) {
        ++marker_;
        await();
        put();
      }
    }
  }

  Check verify() override {
    if (wrong_marker_) return wrong_marker_;
    Check mismatch;
    poll_.update([&] {
      mark(inbox_, {expected_.byte(0), expected_.byte(size_ - 1)});
      mismatch = inbox_.check(expected_);
      mark(inbox_, seen_);
    });
    return mismatch;
  }

 private:
  struct Ends {
    std::uint8_t first;
    std::uint8_t last;
  };

  static void mark(const Message& message, Ends ends) {
    message.data[0] = ends.first;
    message.data[message.size - 1] = ends.last;
  }

  void put() {
    mark(source_, {marker_, marker_});
    poll_.put(source_.data, static_cast<int>(size_), peer_);
  }

  // Waits for a change, not for the right value: a corrupted marker is wrong data, not a hang.
  void await() {
    const volatile std::uint8_t* inbox = inbox_.data;
    Ends now = seen_;
    while (poll_.load([&] {
      now = {inbox[0], inbox[size_ - 1]};
    }),
           now.first == seen_.first || now.last == seen_.last) {
      Progress::drive(team_.communicator());
    }
    seen_ = now;
    if ((now.first != marker_ || now.last != marker_) && !wrong_marker_) [[unlikely]] {
      const std::int64_t offset = now.first != marker_ ? 0 : size_ - 1;
      wrong_marker_ = {Mismatch::Part::payload, offset, marker_,
                       offset == 0 ? now.first : now.last};
    }
  }

  MpiTeam& team_;
  int peer_;
  std::int64_t size_;
  Window window_;
  Poll poll_;
  Message source_;
  Message inbox_;
  Pattern expected_{0};
  std::uint8_t marker_ = 0;
  Ends seen_{};
  Check wrong_marker_;
};

}  // namespace

std::unique_ptr<Kernel> make_rma_pingpong(const MpiInputs& inputs) {
  return choose<PollUnderLock, PollWithSync>(inputs.which.choice(axis::poll), [&]<class Poll>() {
    return choose<Probe, NoProgress>(inputs.which.choice(axis::progress), [&]<class Progress>() {
      return std::make_unique<RmaPingPong<Poll, Progress>>(inputs);
    });
  });
}

}  // namespace hopmark::mpi
