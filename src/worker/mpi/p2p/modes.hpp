#pragma once

#include <mpi.h>

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "mpi/p2p/link.hpp"

// The values of the axis `mode`. For each message a rank calls `post` before the peer can send
// it, and `await` when it needs it.
namespace hopmark::mpi {

using SendCall = int (*)(const void*, int, MPI_Datatype, int, int, MPI_Comm);

template <SendCall send_call>
class BlockingReceive {
 public:
  explicit BlockingReceive(const Link& link) : link_(link) {}

  void post(void* /*in*/) {}
  void send(const void* out) {
    send_call(out, link_.count, link_.type, link_.peer, link_.tag, link_.communicator);
  }
  void await(void* in) {
    MPI_Recv(in, link_.count, link_.type, link_.source, link_.tag, link_.communicator,
             MPI_STATUS_IGNORE);
  }

 private:
  const Link& link_;
};

template <SendCall send_call>
class PostedReceive {
 public:
  explicit PostedReceive(const Link& link) : link_(link) {}

  void post(void* in) {
    MPI_Irecv(in, link_.count, link_.type, link_.source, link_.tag, link_.communicator, &receive_);
  }
  void send(const void* out) {
    send_call(out, link_.count, link_.type, link_.peer, link_.tag, link_.communicator);
  }
  void await(void* /*in*/) { MPI_Wait(&receive_, MPI_STATUS_IGNORE); }

 private:
  const Link& link_;
  MPI_Request receive_ = MPI_REQUEST_NULL;
};

inline int isend_and_wait(const void* out, int count, MPI_Datatype type, int peer, int tag,
                          MPI_Comm communicator) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(out, count, type, peer, tag, communicator, &request);
  return MPI_Wait(&request, MPI_STATUS_IGNORE);
}

struct Standard : BlockingReceive<MPI_Send> {
  static constexpr auto name = "standard";
  using BlockingReceive::BlockingReceive;
};

struct Synchronous : BlockingReceive<MPI_Ssend> {
  static constexpr auto name = "synchronous";
  using BlockingReceive::BlockingReceive;
};

struct Ready : PostedReceive<MPI_Rsend> {
  static constexpr auto name = "ready";
  using PostedReceive::PostedReceive;
};

struct Nonblocking : PostedReceive<MPI_Send> {
  static constexpr auto name = "nonblocking";
  using PostedReceive::PostedReceive;
};

struct Immediate : PostedReceive<isend_and_wait> {
  static constexpr auto name = "immediate";
  using PostedReceive::PostedReceive;
};

struct Buffered : BlockingReceive<MPI_Bsend> {
  static constexpr auto name = "buffered";
  using BlockingReceive::BlockingReceive;
};

// A persistent request is tied to its buffer, so `stage` lines up those of the next batch.
class Persistent {
 public:
  static constexpr auto name = "persistent";

  explicit Persistent(const Link& link) : link_(link) {}

  template <class BufferPolicy>
  void stage(BufferPolicy buffers, std::int64_t repetitions) {
    if (sends_.size() > most_kept) {
      sends_.clear();
      receives_.clear();
    }
    turns_.clear();
    for (std::int64_t i = 0; i < repetitions; ++i, buffers.advance()) {
      turns_.push_back({send_request(buffers.out()), receive_request(buffers.in())});
    }
    to_post_ = to_send_ = to_await_ = turns_.data();
  }

  void post(void* /*in*/) { MPI_Start(to_post_++->receive); }
  void send(const void* /*out*/) {
    MPI_Start(to_send_->send);
    MPI_Wait(to_send_++->send, MPI_STATUS_IGNORE);
  }
  void await(void* /*in*/) { MPI_Wait(to_await_++->receive, MPI_STATUS_IGNORE); }

 private:
  struct Turn {
    MPI_Request* send;
    MPI_Request* receive;
  };
  static constexpr std::size_t most_kept = 1024;

  MPI_Request* send_request(void* out) {
    const auto [entry, is_new] = sends_.try_emplace(out);
    if (is_new) {
      MPI_Send_init(out, link_.count, link_.type, link_.peer, link_.tag, link_.communicator,
                    entry->second.address());
    }
    return entry->second.address();
  }

  MPI_Request* receive_request(void* in) {
    const auto [entry, is_new] = receives_.try_emplace(in);
    if (is_new) {
      MPI_Recv_init(in, link_.count, link_.type, link_.source, link_.tag, link_.communicator,
                    entry->second.address());
    }
    return entry->second.address();
  }

  const Link& link_;
  std::unordered_map<void*, PersistentRequest> sends_;
  std::unordered_map<void*, PersistentRequest> receives_;
  std::vector<Turn> turns_;
  const Turn* to_post_ = nullptr;
  const Turn* to_send_ = nullptr;
  const Turn* to_await_ = nullptr;
};

}  // namespace hopmark::mpi
