#include "commands/tune/algorithms.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "launch/launchers.hpp"

namespace hopmark::tune {

namespace {

// Left out:
// - what needs an operation that commutes: allreduce's rings, reduce's chain, pipeline, binary and
//   binomial, and reduce_scatter's recursive_halving and ring;
// - what splits a message by its count, in which ranks may differ: bcast's split_binary_tree and
//   both scatter_allgathers;
// - alltoall's modified_bruck, which lays out what it receives by the type that it sends;
// - what counts all ranks' blocks in an int: allgather's bruck, and the binomial
//   algorithms of gather and scatter;
// - sparbit, which crashes on derived types, and two_proc where it would get other rank counts.
//
// Once a rules file names an allgather, an alltoall, a gather or a scatter, Open MPI reads the size
// from the send count and type, even where MPI ignores them. Ranks then disagree, or crash. So
// those collectives are set by their variable.
const std::map<std::string, Collective> openmpi_collectives{
    {"allgather",
     {Reach::everywhere, {{"linear"}, {"recursive_doubling"}, {"ring"}, {"neighbor"}}}},
    {"allgatherv", {Reach::everywhere, {{"default"}, {"bruck"}, {"ring"}, {"neighbor"}}}},
    {"allreduce",
     {Reach::by_size,
      {{"basic_linear"}, {"nonoverlapping"}, {"recursive_doubling"}, {"rabenseifner"}}}},
    {"alltoall", {Reach::everywhere, {{"linear"}, {"pairwise"}, {"linear_sync"}}}},
    {"alltoallv", {Reach::by_ranks, {{"basic_linear"}, {"pairwise"}}}},
    {"barrier",
     {Reach::by_ranks, {{"linear"}, {"double_ring"}, {"recursive_doubling"}, {"bruck"}, {"tree"}}}},
    {"bcast",
     {Reach::by_size,
      {{"basic_linear"}, {"chain"}, {"pipeline"}, {"binary_tree"}, {"binomial"}, {"knomial"}}}},
    {"gather", {Reach::everywhere, {{"basic_linear"}, {"linear_sync"}}}},
    {"reduce", {Reach::by_size, {{"linear"}, {"in-order_binary"}, {"rabenseifner"}}}},
    {"reduce_scatter", {Reach::by_size, {{"non-overlapping"}, {"butterfly"}}}},
    {"scan", {Reach::by_ranks, {{"linear"}, {"recursive_doubling"}}}},
    {"scatter", {Reach::everywhere, {{"basic_linear"}, {"linear_nb"}}}}};

const Condition predefined_operation{"is_op_built_in=yes", "is_op_built_in=no"};
const Condition commutes{"is_commutative=yes", "is_commutative=no"};
const Condition not_in_place{"is_sendbuf_inplace=no", "is_sendbuf_inplace=yes"};
const Condition equal_blocks{"is_block_regular=yes", "is_block_regular=no"};
const Condition power_of_two{"comm_size=pow2", "comm_size=any"};
const Condition knows_its_nodes{"comm_hierarchy=parent", "comm_hierarchy=any"};
const Condition element_for_each_rank{"count<pow2", "count=any", false};
const Words exchange{"k=2", "single_phase_recv=0"};

// The parameters are MPICH's defaults. Left out:
// - what fails where ranks describe a block by different types: allgatherv's ring,
//   recursive_doubling and nb, and alltoall's k_brucks;
// - reduce_scatter's noncommutative, which overruns a type with gaps even in equal blocks;
// - scan's smp, whose need of an operation that commutes the file cannot state;
// - pairwise_sendrecv_replace, which calls in place get anyway.
//
// The file's size of a gather, a scatter or an alltoallv may differ between ranks.
const std::map<std::string, Collective> mpich_collectives{
    {"allgather",
     {Reach::by_size,
      {{"brucks"},
       {"k_brucks", {}, {"k=2"}},
       {"recursive_doubling", {power_of_two}},
       {"ring"},
       {"nb"}}}},
    {"allgatherv", {Reach::by_size, {{"brucks"}}}},
    {"allreduce",
     {Reach::by_size,
      {{"recursive_doubling"},
       {"recursive_multiplying", {}, {"k=2"}},
       {"reduce_scatter_allgather", {element_for_each_rank}},
       {"k_reduce_scatter_allgather", {}, exchange},
       {"recexch", {}, exchange},
       {"ring"},
       {"tree", {}, {"tree_type=kary", "k=2", "chunk_size=0", "buffer_per_child=0"}},
       {"smp", {knows_its_nodes}},
       {"nb"}},
      {predefined_operation}}},
    {"alltoall",
     {Reach::by_size, {{"brucks"}, {"pairwise"}, {"scattered"}, {"nb"}}, {not_in_place}}},
    {"alltoallv", {Reach::by_ranks, {{"scattered"}, {"nb"}}, {not_in_place}}},
    {"barrier",
     {Reach::by_ranks,
      {{"dissemination"},
       {"k_dissemination", {}, {"k=2"}},
       {"recexch", {}, {"k=2"}},
       {"smp", {knows_its_nodes}},
       {"nb"}}}},
    {"bcast",
     {Reach::by_size,
      {{"binomial"},
       {"scatter_recursive_doubling_allgather"},
       {"scatter_ring_allgather"},
       {"tree", {}, {"tree_type=kary", "k=2", "is_non_blocking=1"}},
       {"pipelined_tree",
        {},
        {"tree_type=kary", "k=2", "is_non_blocking=1", "chunk_size=8192", "recv_pre_posted=0"}},
       {"smp", {knows_its_nodes}},
       {"nb"}}}},
    {"gather", {Reach::by_ranks, {{"binomial"}, {"nb"}}}},
    {"reduce",
     {Reach::by_size,
      {{"binomial"},
       {"reduce_scatter_gather", {element_for_each_rank}},
       {"smp", {knows_its_nodes}},
       {"nb"}},
      {predefined_operation}}},
    {"reduce_scatter",
     {Reach::by_size,
      {{"pairwise", {equal_blocks}}, {"recursive_doubling"}, {"recursive_halving"}, {"nb"}},
      {commutes}}},
    {"scan", {Reach::by_ranks, {{"recursive_doubling"}, {"nb"}}}},
    {"scatter", {Reach::by_ranks, {{"binomial"}, {"nb"}}}}};

}  // namespace

const Algorithm* Collective::find(const std::string& name) const {
  const auto found = std::ranges::find(algorithms, name, &Algorithm::name);
  return found == algorithms.end() ? nullptr : &*found;
}

const std::map<std::string, Collective>& collectives_of(Dialect dialect) {
  return dialect == Dialect::openmpi ? openmpi_collectives : mpich_collectives;
}

bool is_right_for_every_call(Dialect dialect, const std::string& collective,
                             const std::string& algorithm) {
  return is_own_choice(algorithm) ||
         collectives_of(dialect).at(collective).find(algorithm) != nullptr;
}

std::string algorithm_variable(Dialect dialect, const std::string& collective) {
  if (dialect == Dialect::openmpi) return "OMPI_MCA_coll_tuned_" + collective + "_algorithm";
  const std::string name = boost::to_upper_copy(collective);
  return dialect == Dialect::simgrid ? std::string(simgrid_prefix) + name
                                     : "MPIR_CVAR_" + name + "_INTRA_ALGORITHM";
}

}  // namespace hopmark::tune
