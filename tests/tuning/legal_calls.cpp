// Legal calls that some algorithms get wrong: an operation that does not commute, nonsense in the
// arguments that MPI ignores, types with gaps, other types of the same signature on other ranks,
// uneven counts, and any root. It prints the first wrong call of each collective that it is given,
// and then exits with 1.

#include <dlfcn.h>
#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

// MPICH never yields its core, and the tests start more ranks than there are cores.
extern "C" unsigned ucp_worker_progress(void* worker) {
  static const auto progress =
      reinterpret_cast<unsigned (*)(void*)>(dlsym(RTLD_NEXT, "ucp_worker_progress"));
  sched_yield();
  return progress(worker);
}

namespace {

using Ints = std::vector<int>;
constexpr int poison = -1;
constexpr auto ignored_type = MPI_Datatype{};

struct Call {
  MPI_Comm comm;
  int rank;
  int ranks;
  int count;
  int root;
  bool is_in_place;
  bool is_unusual;  // in its operation, or in its types

  [[nodiscard]] bool is_root() const { return rank == root; }
  // Whether a reduction takes the operation that does not commute.
  [[nodiscard]] bool joins() const { return is_unusual && count != 1001; }
  // Some are 0.
  [[nodiscard]] int uneven(int index) const { return index % 3 == 1 ? 0 : count + index; }
};

int value_of(int from, int to, int index) { return (from + 1) * 100'000 + to * 10'000 + index; }

Ints block_of(int from, int to, int count) {
  Ints block;
  for (int index = 0; index < count; ++index) block.push_back(value_of(from, to, index));
  return block;
}

Ints joined(int blocks, const std::function<Ints(int)>& block) {
  Ints all;
  for (int index = 0; index < blocks; ++index)
    std::ranges::copy(block(index), std::back_inserter(all));
  return all;
}

// Ints as this rank describes them. In an unusual call, even ranks have a gap after each. Unless
// the root is 0, it is the other way round for what is only sent.
class Buffer {
 public:
  Buffer(const Call& call, const Ints& values, bool is_sent = false)
      : stride_(call.is_unusual && (call.rank % 2 == 0) != (is_sent && call.root > 0) ? 2 : 1),
        memory_(spread(values)) {
    MPI_Type_create_resized(MPI_INT, 0, static_cast<MPI_Aint>(stride_ * sizeof(int)), &element);
    MPI_Type_commit(&element);
    // Odd ranks take a whole block for one element.
    const bool is_whole = call.is_unusual && call.rank % 2 == 1 && call.count > 0;
    MPI_Type_contiguous(is_whole ? call.count : 1, element, &type);
    MPI_Type_commit(&type);
    count = is_whole ? 1 : call.count;
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    MPI_Type_free(&type);
    MPI_Type_free(&element);
  }

  void* data() { return memory_.data(); }
  [[nodiscard]] bool holds(const Ints& values) const { return memory_ == spread(values); }
  [[nodiscard]] bool starts_with(const Ints& values) const {
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (memory_[index * stride_] != values[index]) return false;
    }
    return true;
  }

  MPI_Datatype element = MPI_DATATYPE_NULL;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  int count = 0;  // of `type` in a block

 private:
  [[nodiscard]] Ints spread(const Ints& values) const {
    Ints memory(values.size() * stride_ + 1, poison);
    for (std::size_t index = 0; index < values.size(); ++index)
      memory[index * stride_] = values[index];
    return memory;
  }

  std::size_t stride_;
  Ints memory_;
};

Ints blank(int count) {
  Ints values(static_cast<std::size_t>(count), poison);
  return values;
}

// What a rank sends. In place, each rank has other nonsense in the arguments.
struct Source {
  Source(const Call& call, Buffer& buffer, bool is_in_place)
      : data(is_in_place ? MPI_IN_PLACE : buffer.data()),
        count(is_in_place ? call.rank * 5000 : buffer.count),
        type(is_in_place ? ignored_type : buffer.type) {}

  void* data;
  int count;
  MPI_Datatype type;
};

struct Layout {
  explicit Layout(int ranks, const std::function<int(int)>& count_of) {
    for (int rank = 0; rank < ranks; ++rank) {
      starts.push_back(std::accumulate(counts.begin(), counts.end(), 0));
      counts.push_back(count_of(rank));
    }
  }

  Ints counts;
  Ints starts;
};

// A value is a run of ranks in base 8, and the operation joins two. It is associative, and does not
// commute.
int join_runs(int left, int right) {
  for (int rest = right; rest > 0; rest /= 8) left *= 8;
  return left + right;
}

template <int (*combine)(int, int)>
void reduce_with_gaps(void* left, void* right, int* count,  // NOLINT: MPI fixes the signature
                      MPI_Datatype* /*type*/) {
  int* result = static_cast<int*>(right);
  for (int index = 0; index < 2 * *count; index += 2)
    result[index] = combine(static_cast<int*>(left)[index], result[index]);
}

int add(int left, int right) { return left + right; }

MPI_Op joining = MPI_OP_NULL;
MPI_Op adding = MPI_OP_NULL;

Ints operands_of(int rank, int count) {
  Ints operands;
  for (int index = 0; index < count; ++index) operands.push_back((rank + index) % 7 + 1);
  return operands;
}

// An unusual reduction has a gap after each element, and an operation of its own.
struct Reduction {
  Reduction(const Call& call, int count, bool is_in_place)
      : joins(call.joins()),
        op(!call.is_unusual ? MPI_SUM
           : joins          ? joining
                            : adding),
        mine(with_gaps(call), operands_of(call.rank, count)),
        result(with_gaps(call), is_in_place ? operands_of(call.rank, count) : blank(count)),
        from(is_in_place ? MPI_IN_PLACE : mine.data()),
        type(call.is_unusual ? mine.element : MPI_INT) {}

  static Call with_gaps(Call call) {
    call.rank = 0;
    return call;
  }

  // Whether the result starts with `count` elements from `first` on, reduced over `ranks`.
  [[nodiscard]] bool is_right(int ranks, int count, int first = 0) const {
    Ints expected = operands_of(first, count);
    for (int rank = 1; rank < ranks; ++rank) {
      std::ranges::transform(expected, operands_of(first + rank, count), expected.begin(),
                             [&](int a, int b) { return joins ? join_runs(a, b) : a + b; });
    }
    return result.starts_with(expected);
  }

  bool joins;
  MPI_Op op;
  Buffer mine;
  Buffer result;
  void* from;
  MPI_Datatype type;
};

bool allreduce(const Call& call) {
  Reduction it(call, call.count, call.is_in_place);
  MPI_Allreduce(it.from, it.result.data(), call.count, it.type, it.op, call.comm);
  return it.is_right(call.ranks, call.count);
}

bool scan(const Call& call) {
  Reduction it(call, call.count, call.is_in_place);
  MPI_Scan(it.from, it.result.data(), call.count, it.type, it.op, call.comm);
  return it.is_right(call.rank + 1, call.count);
}

bool reduce(const Call& call) {
  Reduction it(call, call.count, call.is_in_place && call.is_root());
  MPI_Reduce(it.from, call.is_root() ? it.result.data() : nullptr, call.count, it.type, it.op,
             call.root, call.comm);
  return !call.is_root() || it.is_right(call.ranks, call.count);
}

bool reduce_scatter(const Call& call) {
  // MPICH's own choice overruns equal blocks with gaps if the operation does not commute.
  const bool is_even = call.root == 0 && !call.joins();
  const Layout layout(call.ranks,
                      [&](int rank) { return is_even ? call.count : call.uneven(rank); });
  Reduction it(call, layout.starts.back() + layout.counts.back(), call.is_in_place);
  MPI_Reduce_scatter(it.from, it.result.data(), layout.counts.data(), it.type, it.op, call.comm);
  const auto mine = static_cast<std::size_t>(call.rank);
  return it.is_right(call.ranks, layout.counts[mine], layout.starts[mine]);
}

bool bcast(const Call& call) {
  const Ints sent = block_of(call.root, 0, call.count);
  Buffer buffer(call, call.is_root() ? sent : blank(call.count));
  MPI_Bcast(buffer.data(), buffer.count, buffer.type, call.root, call.comm);
  return buffer.holds(sent);
}

// The blocks of all ranks, of which only this rank's may be there yet.
Ints before_gathering(const Call& call, const std::function<int(int)>& count_of) {
  return joined(call.ranks, [&](int rank) {
    return call.is_in_place && rank == call.rank ? block_of(rank, 0, count_of(rank))
                                                 : blank(count_of(rank));
  });
}

bool gather_to(const Call& call, bool is_for_all) {
  const bool receives = is_for_all || call.is_root();
  Buffer mine(call, block_of(call.rank, 0, call.count), true);
  Buffer all(call, before_gathering(call, [&](int) { return call.count; }));
  const Source from(call, mine, call.is_in_place && receives);
  if (is_for_all) {
    MPI_Allgather(from.data, from.count, from.type, all.data(), all.count, all.type, call.comm);
  } else {
    MPI_Gather(from.data, from.count, from.type, receives ? all.data() : nullptr,
               receives ? all.count : 0, receives ? all.type : ignored_type, call.root, call.comm);
  }
  return !receives ||
         all.holds(joined(call.ranks, [&](int rank) { return block_of(rank, 0, call.count); }));
}

bool allgatherv(const Call& call) {
  const auto count_of = [&](int rank) { return call.uneven(rank); };
  const Layout layout(call.ranks, count_of);
  Buffer mine(call, block_of(call.rank, 0, count_of(call.rank)), true);
  Buffer all(call, before_gathering(call, count_of));
  MPI_Allgatherv(call.is_in_place ? MPI_IN_PLACE : mine.data(), count_of(call.rank),
                 call.is_in_place ? ignored_type : mine.element, all.data(), layout.counts.data(),
                 layout.starts.data(), all.element, call.comm);
  return all.holds(joined(call.ranks, [&](int rank) { return block_of(rank, 0, count_of(rank)); }));
}

bool scatter(const Call& call) {
  const bool is_root = call.is_root();
  Buffer all(call, joined(call.ranks, [&](int to) { return block_of(0, to, call.count); }), true);
  Buffer mine(call, blank(call.count));
  const Source to(call, mine, call.is_in_place && is_root);
  MPI_Scatter(is_root ? all.data() : nullptr, is_root ? all.count : 0,
              is_root ? all.type : ignored_type, to.data, to.count, to.type, call.root, call.comm);
  return to.data == MPI_IN_PLACE || mine.holds(block_of(0, call.rank, call.count));
}

bool exchange(const Call& call, bool is_uneven) {
  const auto count_of = [&](int peer) {
    return is_uneven ? call.uneven(peer + call.rank) : call.count;
  };
  const Layout layout(call.ranks, count_of);
  const Ints sent =
      joined(call.ranks, [&](int to) { return block_of(call.rank, to, count_of(to)); });
  Buffer out(call, sent, true);
  Buffer in(call, call.is_in_place ? sent : blank(static_cast<int>(sent.size())));
  const Source from(call, out, call.is_in_place);
  if (is_uneven) {
    MPI_Alltoallv(from.data, call.is_in_place ? nullptr : layout.counts.data(),
                  call.is_in_place ? nullptr : layout.starts.data(),
                  call.is_in_place ? ignored_type : out.element, in.data(), layout.counts.data(),
                  layout.starts.data(), in.element, call.comm);
  } else {
    MPI_Alltoall(from.data, from.count, from.type, in.data(), in.count, in.type, call.comm);
  }
  return in.holds(
      joined(call.ranks, [&](int peer) { return block_of(peer, call.rank, count_of(peer)); }));
}

const std::map<std::string, std::function<bool(const Call&)>> collectives{
    {"allgather", [](const Call& call) { return gather_to(call, true); }},
    {"allgatherv", allgatherv},
    {"allreduce", allreduce},
    {"alltoall", [](const Call& call) { return exchange(call, false); }},
    {"alltoallv", [](const Call& call) { return exchange(call, true); }},
    {"barrier", [](const Call& call) { return MPI_Barrier(call.comm) == MPI_SUCCESS; }},
    {"bcast", bcast},
    {"gather", [](const Call& call) { return gather_to(call, false); }},
    {"reduce", reduce},
    {"reduce_scatter", reduce_scatter},
    {"scan", scan},
    {"scatter", scatter}};

bool is_right(const std::string& name, MPI_Comm comm) {
  Call call{comm, 0, 0, 0, 0, false, false};
  MPI_Comm_rank(comm, &call.rank);
  MPI_Comm_size(comm, &call.ranks);
  bool right = true;
  for (const int count : {0, 1, 7, 1001, 16384}) {
    for (int kind = 0; kind < 8; ++kind) {
      call.count = count;
      call.root = kind % 2 * (call.ranks - 1);
      call.is_in_place = kind / 2 % 2 == 1;
      call.is_unusual = kind / 4 == 1;
      if (collectives.at(name)(call) || !std::exchange(right, false)) continue;
      std::printf("%s is wrong: %d ranks, count %d, root %d%s%s\n", name.c_str(), call.ranks, count,
                  call.root, call.is_in_place ? ", in place" : "",
                  call.is_unusual ? ", unusual" : "");
    }
  }
  return right;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Op_create(reduce_with_gaps<join_runs>, 0, &joining);
  MPI_Op_create(reduce_with_gaps<add>, 1, &adding);
  int rank = 0;
  int world = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world);
  bool right = true;
  for (int ranks = 2; ranks <= world; ++ranks) {
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, rank, &comm);
    if (comm == MPI_COMM_NULL) continue;
    for (const std::string& name : std::vector<std::string>(argv + 1, argv + argc))
      right = is_right(name, comm) && right;
    MPI_Comm_free(&comm);
  }
  MPI_Finalize();
  return right ? 0 : 1;
}
