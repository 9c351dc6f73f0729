// p2p.exchange, and the values of its axis `method`.

#include <array>
#include <map>
#include <vector>
#include "base/units.hpp"
#include "buffers/halo.hpp"
#include "engine/choose.hpp"
#include "mpi/kernels.hpp"
#include "mpi/rma/window.hpp"

namespace hopmark::mpi {
namespace {

struct Halo {
  Faces out;
  Faces in;
  MPI_Comm communicator;
};

class NonblockingExchange {
 public:
  static constexpr auto name = "nonblocking";
  NonblockingExchange(const Halo& halo, const MpiInputs& /*inputs*/)
      : requests_(halo.in.size() + halo.out.size()), statuses_(requests_.size()) {}

  void exchange(const Halo& halo) {
    const Faces& out = halo.out;
    const Faces& in = halo.in;
    MPI_Comm communicator = halo.communicator;
    MPI_Request* request = requests_.data();
    for (std::size_t i = 0; i < in.size(); ++i)
      MPI_Irecv(in.data(i), in.count(i), MPI_BYTE, in[i].peer, in[i].step, communicator, request++);
    for (std::size_t i = 0; i < out.size(); ++i) {
      MPI_Isend(out.data(i), out.count(i), MPI_BYTE, out[i].peer, out[i].step, communicator,
                request++);
    }
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), statuses_.data());
  }

 private:
  std::vector<MPI_Request> requests_;
  std::vector<MPI_Status> statuses_;
};

// All ranks go through the steps in one order, so none can wait for another for ever.
class SendrecvExchange {
 public:
  static constexpr auto name = "sendrecv";
  SendrecvExchange(const Halo& halo, const MpiInputs& /*inputs*/) {
    for (std::size_t i = 0; i < halo.out.size(); ++i)
      by_step_[halo.out[i].step][0] = {halo.out.data(i), halo.out.count(i), halo.out[i].peer};
    for (std::size_t i = 0; i < halo.in.size(); ++i)
      by_step_[halo.in[i].step][1] = {halo.in.data(i), halo.in.count(i), halo.in[i].peer};
  }

  void exchange(const Halo& halo) const {
    for (const auto& [step, sides] : by_step_) {
      const auto& [out, in] = sides;
      MPI_Sendrecv(out.data, out.count, MPI_BYTE, out.peer, step, in.data, in.count, MPI_BYTE,
                   in.peer, step, halo.communicator, MPI_STATUS_IGNORE);
    }
  }

 private:
  struct Side {
    void* data;
    int count;
    int peer;
    Side(void* bytes = nullptr, int length = 0, int rank = MPI_PROC_NULL)
        : data(bytes), count(length), peer(rank) {}
  };

  std::map<int, std::array<Side, 2>> by_step_;
};

class PersistentExchange {
 public:
  static constexpr auto name = "persistent";
  PersistentExchange(const Halo& halo, const MpiInputs& /*inputs*/) {
    const Faces& out = halo.out;
    const Faces& in = halo.in;
    MPI_Comm communicator = halo.communicator;
    for (std::size_t i = 0; i < in.size(); ++i) {
      MPI_Recv_init(in.data(i), in.count(i), MPI_BYTE, in[i].peer, in[i].step, communicator,
                    owned_.emplace_back().address());
    }
    for (std::size_t i = 0; i < out.size(); ++i) {
      MPI_Send_init(out.data(i), out.count(i), MPI_BYTE, out[i].peer, out[i].step, communicator,
                    owned_.emplace_back().address());
    }
    for (const PersistentRequest& request : owned_) requests_.push_back(request.get());
    statuses_.resize(requests_.size());
  }
  PersistentExchange(const PersistentExchange&) = delete;
  PersistentExchange& operator=(const PersistentExchange&) = delete;
  // A library may have given a request a new handle.
  ~PersistentExchange() {
    for (std::size_t i = 0; i < owned_.size(); ++i) *owned_[i].address() = requests_[i];
  }

  void exchange(const Halo& /*halo*/) {
    if (requests_.empty()) return;
    MPI_Startall(static_cast<int>(requests_.size()), requests_.data());
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), statuses_.data());
  }

 private:
  std::vector<PersistentRequest> owned_;
  std::vector<MPI_Request> requests_;
  std::vector<MPI_Status> statuses_;
};

// The ranks keep their numbers, so that all methods use the same links.
class NeighborExchange {
 public:
  static constexpr auto name = "neighbor";
  NeighborExchange(const Halo& halo, const MpiInputs& /*inputs*/) : out_(halo.out), in_(halo.in) {
    MPI_Dist_graph_create_adjacent(halo.communicator, static_cast<int>(halo.in.size()),
                                   in_.peers.data(), in_.weights.data(),
                                   static_cast<int>(halo.out.size()), out_.peers.data(),
                                   out_.weights.data(), MPI_INFO_NULL, 0, graph_.address());
  }

  void exchange(const Halo& halo) const {
    MPI_Neighbor_alltoallv(halo.out.data(), out_.counts.data(), out_.starts.data(), MPI_BYTE,
                           halo.in.data(), in_.counts.data(), in_.starts.data(), MPI_BYTE,
                           graph_.get());
  }

 private:
  // Each has one entry to spare, since libraries refuse null arrays.
  struct Lists {
    explicit Lists(const Faces& faces)
        : peers(faces.size() + 1),
          weights(peers.size(), 1),
          counts(peers.size()),
          starts(peers.size()) {
      for (std::size_t i = 0; i < faces.size(); ++i) {
        peers[i] = faces[i].peer;
        counts[i] = faces.count(i);
        starts[i] = static_cast<int>(faces.offset_of(i));
      }
    }
    std::vector<int> peers;
    std::vector<int> weights;
    std::vector<int> counts;
    std::vector<int> starts;
  };

  Lists out_;
  Lists in_;
  Communicator graph_;
};

// The first fence tells that the targets have used their last halos. Outside the epoch, a rank may
// load and store its own window.
class PutExchange {
 public:
  static constexpr auto name = "put";
  PutExchange(Halo& halo, const MpiInputs& inputs)
      : window_(inputs, halo.in.total_bytes() + guard_bytes), targets_(halo.out.size()) {
    halo.in.place_at(inputs.memory, window_.memory());
    const Faces& out = halo.out;
    const Faces& in = halo.in;
    MPI_Comm communicator = halo.communicator;
    std::vector<MPI_Request> requests(out.size());
    for (std::size_t i = 0; i < out.size(); ++i) {
      PMPI_Irecv(&targets_[i], 1, MPI_INT64_T, out[i].peer, out[i].step, communicator,
                 &requests[i]);
    }
    for (std::size_t i = 0; i < in.size(); ++i) {
      const std::int64_t offset = in.offset_of(i);
      PMPI_Send(&offset, 1, MPI_INT64_T, in[i].peer, in[i].step, communicator);
    }
    for (MPI_Request& request : requests) PMPI_Wait(&request, MPI_STATUS_IGNORE);
  }

  void exchange(const Halo& halo) const {
    const Faces& out = halo.out;
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window_.get());
    for (std::size_t i = 0; i < out.size(); ++i) {
      MPI_Put(out.data(i), out.count(i), MPI_BYTE, out[i].peer, targets_[i], out.count(i), MPI_BYTE,
              window_.get());
    }
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window_.get());
  }

 private:
  Window window_;
  std::vector<std::int64_t> targets_;  // where each message lands in its peer's window
};

Halo halo_for(const MpiInputs& inputs) {
  auto found = find_neighbours(inputs.which, inputs.team);
  if (const auto* trouble = std::get_if<std::string>(&found)) throw Unsupported(*trouble);
  auto& [out, in] = std::get<Neighbours>(found);
  Halo halo{{std::move(out), source_guard},
            {std::move(in), destination_guard},
            inputs.team.communicator()};
  const std::int64_t out_room = round_up(halo.out.total_bytes() + 1, 4096);
  std::uint8_t* data = inputs.memory.take(out_room + halo.in.total_bytes());
  halo.out.place_at(inputs.memory, data);
  halo.in.place_at(inputs.memory, data + out_room);
  return halo;
}

template <class Method>
class Exchange final : public Kernel {
 public:
  explicit Exchange(const MpiInputs& inputs)
      : rank_(inputs.team.rank()), halo_(halo_for(inputs)), method_(halo_, inputs) {}

  void prepare(Pattern pattern) override {
    pattern_ = pattern;
    halo_.out.write_payloads(pattern, rank_);
    halo_.in.poison(pattern);
  }
  void arm(std::int64_t /*repetitions*/) override { halo_.in.poison_ends(pattern_); }
  void run(std::int64_t repetitions) override {
    for (; repetitions > 0; --repetitions) method_.exchange(halo_);
  }
  Check verify() override { return halo_.in.check(pattern_); }

 private:
  int rank_;
  Halo halo_;
  Method method_;
  Pattern pattern_{0};
};

}  // namespace

std::unique_ptr<Kernel> make_p2p_exchange(const MpiInputs& inputs) {
  return choose<NonblockingExchange, SendrecvExchange, PersistentExchange, NeighborExchange,
                PutExchange>(inputs.which.choice(axis::method), [&]<class Method>() {
    return std::make_unique<Exchange<Method>>(inputs);
  });
}

}  // namespace hopmark::mpi
