#pragma once

#include <vector>

#include "buffers/packing.hpp"
#include "mpi/p2p/link.hpp"

// layout=packed, around any mode: a loop gathers the strided doubles before each send, and another
// scatters them after each receive.
namespace hopmark::mpi {

template <class Mode>
class Packed {
 public:
  explicit Packed(const Link& link)
      : mode_(link), copies_(link.which, link.cache_bytes, link.slots.at(0)) {}

  void prepare(const auto& buffers) { copies_.poison(buffers.in()); }
  void stage(const auto& buffers, std::int64_t repetitions) {
    copies_.poison_ends(buffers.in());
    if constexpr (requires { mode_.stage(copies_, repetitions); })
      mode_.stage(copies_, repetitions);
  }

  void post(void* /*in*/) { mode_.post(copies_.in()); }
  void send(const void* out) {
    copies_.pack(out);
    mode_.send(copies_.out());
  }
  void await(void* in) {
    mode_.await(copies_.in());
    copies_.unpack(in);
  }

 private:
  Mode mode_;
  Packing copies_;
};

template <class Mode>
class PackedBurst {
 public:
  static constexpr bool posts_ahead = Mode::posts_ahead;

  PackedBurst(const Link& link, int receives, int sends)
      : mode_(link, receives, sends),
        copies_(link.which, link.cache_bytes, link.slots.at(0)),
        destinations_(static_cast<std::size_t>(receives)),
        sends_(sends) {}

  void prepare(auto inbox) {
    for (std::size_t i = 0; i < destinations_.size(); ++i, inbox.advance(), copies_.advance()) {
      copies_.poison(inbox.in());
    }
  }
  void stage(auto inbox, std::int64_t repetitions) {
    for (std::size_t i = 0; i < destinations_.size(); ++i, inbox.advance(), copies_.advance()) {
      copies_.poison_ends(inbox.in());
    }
    if constexpr (requires { mode_.stage(copies_, repetitions); })
      mode_.stage(copies_, repetitions);
  }

  void post(auto& inbox) {
    for (void*& destination : destinations_) {
      destination = inbox.in();
      inbox.advance();
    }
    mode_.post(copies_);
  }
  void send(auto& outbox) {
    for (int i = 0; i < sends_; ++i, outbox.advance(), copies_.advance())
      copies_.pack(outbox.out());
    mode_.send(copies_);
  }
  void wait() {
    mode_.wait();
    for (void* destination : destinations_) {
      copies_.unpack(destination);
      copies_.advance();
    }
  }

 private:
  Mode mode_;
  Packing copies_;  // every walk through it is a whole turn
  std::vector<void*> destinations_;
  int sends_;
};

}  // namespace hopmark::mpi
