#include "store/import/osu_programs.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "base/text.hpp"

namespace hopmark {
namespace {

// Where the name is not the title without "latency".
const std::map<std::string, std::string> programs_by_title{
    {"bandwidth", "bw"},
    {"bi_directional_bandwidth", "bibw"},
    {"multiple_bandwidth_message_rate", "mbw_mr"},
    {"multi_latency", "multi_lat"},
    {"multi_threaded_latency", "latency_mt"},
    {"multi_process_latency", "latency_mp"},
    {"partitioned_latency", "partitioned_latency"},
    {"bandwidth_persistent", "bw_persistent"},
    {"bi_directional_bandwidth_persistent", "bibw_persistent"},
    {"put_latency", "put_latency"},
    {"get_latency", "get_latency"},
    {"put_bandwidth", "put_bw"},
    {"get_bandwidth", "get_bw"},
    {"put_bi_directional_bandwidth", "put_bibw"},
    {"accumulate_latency", "acc_latency"},
    {"get_accumulate_latency", "get_acc_latency"},
    {"fetch_and_op_latency", "fop_latency"},
    {"compare_and_swap_latency", "cas_latency"},
    {"xccl_latency", "xccl_latency"},
    {"xccl_bandwidth", "xccl_bw"},
    {"xccl_bi_directional_bandwidth", "xccl_bibw"},
    {"oshm_bcast_latency", "oshm_broadcast"},
    {"oshm_put_nbi", "oshm_put_nb"},
    {"oshm_get_nbi", "oshm_get_nb"},
    {"oshm_put_bandwidth", "oshm_put_bw"},
    {"oshm_get_bandwidth", "oshm_get_bw"},
    {"oshm_put_non_blocking_bandwidth", "oshm_put_nb_bw"},
    {"oshm_get_non_blocking_bandwidth", "oshm_get_nb_bw"},
    {"oshm_put_message_rate", "oshm_put_mr"},
    {"oshm_put_nb_message_rate", "oshm_put_mr_nb"},
    {"oshm_get_nb_message_rate", "oshm_get_mr_nb"},
    {"oshm_atomic_operation_rate", "oshm_atomics"},
    {"upc_barrier_latency", "upc_all_barrier"},
    {"upc_bcast_latency", "upc_all_broadcast"},
    {"upc_exchange_latency", "upc_all_exchange"},
    {"upc_gather_latency", "upc_all_gather"},
    {"upc_gatherall_latency", "upc_all_gather_all"},
    {"upc_reduce_latency", "upc_all_reduce"},
    {"upc_scatter_latency", "upc_all_scatter"},
};

// The programs that print another's title, and that other.
const std::map<std::string, std::string> lenders_of_titles{
    {"osu_bw_fan_in", "bw"},
    {"osu_bw_fan_out", "bw"},
    {"osu_neighbor_alltoallw", "alltoallw"},
    {"osu_oshm_get_nb", "oshm_get"},
    {"osu_oshm_get_overlap", "oshm_put_nb"},
    {"osu_oshm_put_overlap", "oshm_put_nb"},
};

// It follows the first word, as in "mpi_put-cuda". Vendors' builds bring further ones, such as ze.
std::string take_accelerator(std::string& title) {
  boost::algorithm::replace_all(title, "-cuda managed", "-managed");
  const std::size_t end = std::min(title.find(' '), title.size());
  const std::size_t dash = title.find('-');
  const bool names_library = title.starts_with("mpi") || title.find("ccl") == 1;
  if (!names_library || dash >= end) return "";
  std::string accelerator = title.substr(dash + 1, end - dash - 1);
  title.erase(dash, end - dash);
  return accelerator;
}

std::string program_titled(std::string title) {
  for (const auto& [written, named] : {std::pair{"upc++", "upcxx"},
                                       {"openshmem", "oshm"},
                                       {"nccl", "xccl"},
                                       {"rccl", "xccl"},
                                       {"all-to-all", "alltoall"},
                                       {" personalized exchange", ""},
                                       {"broadcast", "bcast"},
                                       {"neighborhood", "neighbor"}}) {
    boost::algorithm::replace_all(title, written, named);
  }
  std::ranges::replace_if(
      title, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  Words words = split_at_blanks(title);
  std::erase(words, "mpi");
  std::string name = join(words, "_");
  if (const auto known = programs_by_title.find(name); known != programs_by_title.end())
    return known->second;
  if (name.starts_with("non_blocking_"))
    boost::algorithm::replace_first(name, "non_blocking_", "i");
  if (name.ends_with("_latency")) name.erase(name.rfind('_'));
  return name;
}

}  // namespace

OsuTitle read_osu_title(std::string title, const std::string& command_program) {
  OsuTitle found{"", take_accelerator(title)};
  found.program = program_titled(title);
  const auto lender = lenders_of_titles.find(command_program);
  if (lender != lenders_of_titles.end() && lender->second == found.program)
    found.program = command_program.substr(4);
  return found;
}

}  // namespace hopmark
