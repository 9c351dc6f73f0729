#include "commands/tune/tunables.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <boost/tokenizer.hpp>
#include <filesystem>

#include "base/error.hpp"
#include "base/units.hpp"
#include "commands/tune/rules_file.hpp"
#include "launch/child.hpp"
#include "launch/ignored_settings.hpp"
#include "launch/launchers.hpp"

namespace hopmark::tune {

namespace {

using Tunables = std::vector<Tunable>;

enum class Path { within_host, between_hosts, ucx };

struct TransportVariable {
  const char* name;
  const char* values;  // empty for those that MPI_T lists
  Path path;
  const char* usual = "";  // where MPI_T cannot tell
};

// Eager and rendezvous limits, copy mechanisms, and what takes collectives away from coll_tuned.
constexpr std::array transport_variables{
    TransportVariable{"OMPI_MCA_btl_vader_eager_limit", "1024 4096 16384 32768", Path::within_host},
    TransportVariable{"OMPI_MCA_btl_sm_eager_limit", "1024 4096 16384 32768", Path::within_host},
    TransportVariable{"OMPI_MCA_btl_vader_single_copy_mechanism", "", Path::within_host},
    TransportVariable{"OMPI_MCA_smsc", "cma xpmem knem ^cma,xpmem,knem", Path::within_host, "cma"},
    TransportVariable{"OMPI_MCA_btl_tcp_eager_limit", "16384 65536 131072", Path::between_hosts},
    TransportVariable{"OMPI_MCA_coll_han_priority", "0 35", Path::between_hosts},
    TransportVariable{"MPIR_CVAR_CH4_CMA_ENABLE", "0 1", Path::within_host},
    TransportVariable{"MPIR_CVAR_CH4_IPC_CMA_P2P_THRESHOLD", "2048 8192 65536", Path::within_host},
    TransportVariable{"MPIR_CVAR_CH4_SHM_POSIX_IQUEUE_CELL_SIZE", "4096 16384 65536",
                      Path::within_host},
    TransportVariable{"MPIR_CVAR_NEMESIS_SHM_EAGER_MAX_SZ", "4096 16384 65536", Path::within_host},
    TransportVariable{"MPIR_CVAR_CH4_OFI_EAGER_THRESHOLD", "4096 16384 131072",
                      Path::between_hosts},
    TransportVariable{"MPIR_CVAR_CH3_EAGER_MAX_MSG_SIZE", "16384 131072 524288",
                      Path::between_hosts},
    TransportVariable{"UCX_RNDV_THRESH", "auto 2048 32768 262144", Path::ucx, "auto"},
    TransportVariable{"UCX_TLS", "all ^cma,knem,xpmem", Path::ucx, "all"},
};

// Open MPI takes UCX only for a network that gains by it, or when it is told to.
bool uses_ucx(const Baseline& baseline) {
  if (baseline.setup.worker.dialect != Dialect::openmpi) {
    return lower_case(baseline.results.launches.front().version).find("ucx") != std::string::npos;
  }
  const std::string pml = baseline.setting("OMPI_MCA_pml");
  if (!pml.empty()) return pml.starts_with("ucx");
  std::error_code absent;
  return baseline.known.is_listed(baseline.setup.worker.library, "OMPI_MCA_pml_ucx_priority") &&
         !std::filesystem::is_empty("/sys/class/infiniband", absent) && !absent;
}

bool is_on_path(const TransportVariable& variable, const Baseline& baseline) {
  if (variable.path == Path::ucx) return uses_ucx(baseline);
  std::set<std::string> hosts;
  for (const record::Rank& rank : baseline.results.ranks) hosts.insert(rank.host);
  const bool shares_host = std::ssize(hosts) < baseline.results.launches.front().ranks;
  // Open MPI 5 still lists its shared memory under the name that version 4 gave it.
  const auto is_listed = [&](const std::string& name) {
    return baseline.known.is_listed(baseline.setup.worker.library, name);
  };
  const std::string name = variable.name;
  const bool is_of_version_4 = name.find("_vader_") != std::string::npos;
  const bool is_of_version_5 = name.find("_btl_sm_") != std::string::npos;
  return is_listed(name) && (is_listed("OMPI_MCA_smsc") ? !is_of_version_4 : !is_of_version_5) &&
         (variable.path == Path::within_host ? shares_host : hosts.size() > 1);
}

Words enumerated_names(const Baseline& baseline, const std::string& variable) {
  Words names;
  if (const auto* values = baseline.known.enumeration(baseline.setup.worker.library, variable)) {
    for (const auto& [name, number] : values->choices) names.push_back(name);
  }
  return names;
}

void add_transports(const Baseline& baseline, Tunables& all) {
  const std::string& library = baseline.setup.worker.library;
  for (const TransportVariable& variable : transport_variables) {
    if (!is_on_path(variable, baseline)) continue;
    Tunable tunable{variable.name, split_at_blanks(variable.values)};
    if (tunable.values.empty()) tunable.values = enumerated_names(baseline, variable.name);
    std::string current = baseline.setting(variable.name);
    if (const auto* facts = baseline.known.facts(library, variable.name); current.empty())
      current = facts != nullptr && facts->preset ? std::to_string(*facts->preset) : variable.usual;
    std::erase_if(tunable.values, [&](const std::string& value) {
      const auto number = baseline.number_of(variable.name, value);
      const bool lacks_component =
          tunable.variable == "OMPI_MCA_smsc" && !value.starts_with('^') &&
          !baseline.known.is_listed(library, "OMPI_MCA_smsc_" + value + "_priority");
      return value == current || lacks_component ||
             (number && number == baseline.number_of(variable.name));
    });
    all.push_back(std::move(tunable));
  }
}

Tunable openmpi_algorithms(const Baseline& baseline, const std::string& collective) {
  const std::string variable = algorithm_variable(collective);
  Tunable tunable{variable,
                  enumerated_names(baseline, variable),
                  "coll." + collective,
                  {{dynamic_rules_variable, "1"}, {rules_file_variable, ""}},
                  true};
  const bool are_all_pairs = std::ranges::all_of(baseline.results.cases, [&](const Case& which) {
    return !tunable.affects(which) || group_size(which) == 2;
  });
  std::erase_if(tunable.values, [&](const std::string& value) {
    const bool is_current = baseline.setting(rules_file_variable).empty() &&
                            baseline.number_of(variable, value) == baseline.number_of(variable);
    return is_current || (value.starts_with("two_proc") && !are_all_pairs);
  });
  return tunable;
}

Tunable mpich_algorithms(const Baseline& baseline, const std::string& collective) {
  const std::string start = "MPIR_CVAR_" + boost::to_upper_copy(collective);
  Tunable tunable{start + "_INTRA_ALGORITHM", {}, "coll." + collective};
  const std::string& library = baseline.setup.worker.library;
  if (const auto* facts = baseline.known.facts(library, tunable.variable))
    tunable.values = values_described(facts->description);
  const std::string current = baseline.setting(tunable.variable);
  std::erase(tunable.values, current.empty() ? "auto" : current);
  // Otherwise the device's own algorithms come first.
  if (baseline.known.is_listed(library, start + "_DEVICE_COLLECTIVE") && current.empty())
    tunable.needs[start + "_DEVICE_COLLECTIVE"] = "0";
  return tunable;
}

// SimGrid lists its algorithms when it is given one that it lacks.
Tunable simgrid_algorithms(const Baseline& baseline, const std::string& collective) {
  Tunable tunable{
      std::string(simgrid_prefix) + boost::to_upper_copy(collective), {}, "coll." + collective};
  Words command{"sh", "-c", R"(ulimit -c 0; exec "$@")", "sh"};
  append(command, baseline.setup.launcher);
  append(command, simgrid_options({{tunable.variable, "unknown"}}));
  append(command, {baseline.setup.worker.program, "coll.barrier"});
  constexpr std::string_view lead = "Valid algorithms: ";
  constexpr double patience_s = 20;
  const Reply reply = run_briefly({command}, baseline.setup.environment, patience_s).front();
  for (const std::string& line : reply.lines) {
    if (const auto at = line.find(lead); at != std::string::npos) {
      tunable.values =
          split(line.substr(at + lead.size(), line.rfind('.') - at - lead.size()), ',');
    }
  }
  const std::string current = baseline.setting(tunable.variable);
  std::erase(tunable.values, current.empty() ? "default" : current);
  std::erase(tunable.values, "automatic");  // which runs all the others
  return tunable;
}

void add_algorithms(const Baseline& baseline, Tunables& all) {
  const Dialect dialect = baseline.setup.worker.dialect;
  for (const auto& [collective, number] : tuned_collectives) {
    const std::string name(collective);
    if (std::ranges::count(baseline.results.cases, "coll." + name, &Case::benchmark) == 0) continue;
    if (dialect == Dialect::openmpi) {
      all.push_back(openmpi_algorithms(baseline, name));
    } else {
      all.push_back(
          (dialect == Dialect::simgrid ? simgrid_algorithms : mpich_algorithms)(baseline, name));
    }
  }
}

// What --env sets stays fixed.
bool changes_fixed(const Tunable& tunable, const Variables& fixed) {
  return fixed.contains(tunable.variable) ||
         std::ranges::any_of(tunable.needs, [&](const auto& need) {
           return fixed.contains(need.first) && fixed.at(need.first) != need.second;
         });
}

}  // namespace

std::string Baseline::setting(const std::string& variable) const {
  const auto found = setup.record.environment.find(variable);
  return found == setup.record.environment.end() ? "" : found->second;
}

std::optional<std::int64_t> Baseline::number_of(const std::string& variable,
                                                const std::string& value) const {
  const auto* values = known.enumeration(setup.worker.library, variable);
  if (values == nullptr) return std::nullopt;
  const std::string text = value.empty() ? setting(variable) : value;
  return text.empty() ? values->preset : enumerated_value(*values, text);
}

// Each value starts a line. MPICH 4.0 has lost the line ends, but pads its names to one width.
Words values_described(const std::string& description) {
  const std::size_t first = description.find(')') + 1;
  const std::size_t width = description.find(" - ", first) - first;
  const bool has_lines = description.find('\n') != std::string::npos;
  Words values{"auto"};
  for (auto dash = description.find(" - ", first); dash != std::string::npos;
       dash = description.find(" - ", dash + 1)) {
    const std::size_t start = has_lines ? description.rfind('\n', dash) + 1 : dash - width;
    const std::string name(trim(description.substr(start, dash - start)));
    if (!name.empty() && name != "auto" &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos)
      values.push_back(name);
  }
  return values;
}

std::vector<Tunable> parse_tries(const Words& words) {
  Tunables tried;
  for (const std::string& word : words) {
    const auto [name, list] = *parse_variables({word}).begin();
    if (list.empty() || list.find('\n') != std::string::npos) {
      throw UserError(
          fmt::format("--try {0} needs values on one line. Write --try {0}=A,B.", name));
    }
    const auto known = std::ranges::find(tried, name, &Tunable::variable);
    Words& values = (known != tried.end() ? *known : tried.emplace_back(Tunable{name, {}})).values;
    using Separator = boost::escaped_list_separator<char>;
    for (const std::string& value : boost::tokenizer<Separator>(list, Separator("", ",", "\""))) {
      if (std::ranges::count(values, trim(value)) == 0) values.emplace_back(trim(value));
    }
    if (values.size() >= max_variants) {
      throw UserError(
          fmt::format("--try {} has more than {} values. Give fewer.", name, max_variants - 1));
    }
  }
  return tried;
}

std::vector<Tunable> find_tunables(const Baseline& baseline, const RunOptions& options,
                                   const std::vector<Tunable>& tried, bool only_tried) {
  Tunables all;
  if (!baseline.setup.worker.is_simulated()) add_transports(baseline, all);
  add_algorithms(baseline, all);
  for (Tunable& tunable : all) {
    if (only_tried || changes_fixed(tunable, options.launch.environment)) tunable.values.clear();
  }
  for (const Tunable& own : tried) {
    const auto known = std::ranges::find(all, own.variable, &Tunable::variable);
    Tunable& tunable = known != all.end() ? *known : all.emplace_back(own);
    tunable.values = own.values;
    if (changes_fixed(tunable, options.launch.environment)) {
      throw UserError(
          fmt::format("--try {} would change what --env fixes. Drop one.", own.variable));
    }
  }
  std::erase_if(all, [&](const Tunable& tunable) {
    const auto is_affected = [&](const Case& which) { return tunable.affects(which); };
    return tunable.values.empty() || std::ranges::none_of(baseline.results.cases, is_affected);
  });
  return all;
}

}  // namespace hopmark::tune
