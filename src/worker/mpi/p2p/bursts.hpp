#pragma once

#include <mpi.h>

#include <unordered_map>
#include <vector>

#include "mpi/p2p/link.hpp"

// The values of the axis `mode` where several messages are in flight. A rank has `receives` and
// `sends` of them in each burst; either may be 0.
namespace hopmark::mpi {

using StartCall = int (*)(const void*, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request*);

template <StartCall start_send>
class Burst {
 public:
  static constexpr bool posts_ahead = false;

  Burst(const Link& link, int receives, int sends)
      : link_(link), receives_(receives), requests_(static_cast<std::size_t>(receives + sends)) {}

  void post(auto& inbox) {
    for (auto request = requests_.begin(); request != requests_.begin() + receives_; ++request) {
      MPI_Irecv(inbox.in(), link_.count, link_.type, link_.peer, link_.tag, link_.communicator,
                &*request);
      inbox.advance();
    }
  }
  void send(auto& outbox) {
    for (auto request = requests_.begin() + receives_; request != requests_.end(); ++request) {
      start_send(outbox.out(), link_.count, link_.type, link_.peer, link_.tag, link_.communicator,
                 &*request);
      outbox.advance();
    }
  }
  void wait() {
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  }

 private:
  const Link& link_;
  int receives_;
  std::vector<MPI_Request> requests_;
};

struct StandardBurst : Burst<MPI_Isend> {
  static constexpr auto name = "standard";
  using Burst::Burst;
};

struct SynchronousBurst : Burst<MPI_Issend> {
  static constexpr auto name = "synchronous";
  using Burst::Burst;
};

struct BufferedBurst : Burst<MPI_Ibsend> {
  static constexpr auto name = "buffered";
  using Burst::Burst;
};

struct ReadyBurst : Burst<MPI_Irsend> {
  static constexpr auto name = "ready";
  static constexpr bool posts_ahead = true;
  using Burst::Burst;
};

// A persistent request is tied to its buffer, so `stage` lines up those of the next batch.
class PersistentBurst {
 public:
  static constexpr auto name = "persistent";
  static constexpr bool posts_ahead = false;

  PersistentBurst(const Link& link, int receives, int sends)
      : link_(link), receives_(receives), sends_(sends) {}
  PersistentBurst(const PersistentBurst&) = delete;
  PersistentBurst& operator=(const PersistentBurst&) = delete;
  ~PersistentBurst() { release(); }

  template <class BufferPolicy>
  void stage(BufferPolicy buffers, std::int64_t repetitions) {
    if (kept_.size() > 1) release();
    turns_.clear();
    for (; repetitions > 0; --repetitions, skip(buffers, link_.slots.depth())) {
      std::vector<MPI_Request>& requests = kept_[buffers.in()];
      if (requests.empty()) requests = requests_from(buffers);
      turns_.push_back(requests.data());
    }
    turn_ = turns_.data();
  }

  void post(auto& inbox) {
    MPI_Startall(receives_, *turn_);
    skip(inbox, receives_);
  }
  void send(auto& outbox) {
    MPI_Startall(sends_, *turn_ + receives_);
    skip(outbox, sends_);
  }
  void wait() { MPI_Waitall(receives_ + sends_, *turn_++, MPI_STATUSES_IGNORE); }

 private:
  static void skip(auto& buffers, std::int64_t messages) {
    for (; messages > 0; --messages) buffers.advance();
  }

  template <class BufferPolicy>
  std::vector<MPI_Request> requests_from(const BufferPolicy& start) const {
    std::vector<MPI_Request> requests;
    for (BufferPolicy inbox = start; std::ssize(requests) < receives_; inbox.advance()) {
      MPI_Recv_init(inbox.in(), link_.count, link_.type, link_.peer, link_.tag, link_.communicator,
                    &requests.emplace_back());
    }
    for (BufferPolicy outbox = start; std::ssize(requests) < receives_ + sends_; outbox.advance()) {
      MPI_Send_init(outbox.out(), link_.count, link_.type, link_.peer, link_.tag,
                    link_.communicator, &requests.emplace_back());
    }
    return requests;
  }

  void release() {
    for (auto& [start, requests] : kept_) {
      for (MPI_Request& request : requests) MPI_Request_free(&request);
    }
    kept_.clear();
  }

  const Link& link_;
  int receives_;
  int sends_;
  std::unordered_map<void*, std::vector<MPI_Request>> kept_;  // by the place of the first message
  std::vector<MPI_Request*> turns_;
  MPI_Request** turn_ = nullptr;
};

}  // namespace hopmark::mpi
