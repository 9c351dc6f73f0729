#include "commands/tune/tunables.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/units.hpp"
#include "commands/tune/rules_file.hpp"
#include "commands/tune/selection_file.hpp"
#include "commands/tune/tries.hpp"
#include "launch/child.hpp"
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

constexpr auto ucx_limit = "UCX_RNDV_THRESH";

// Eager and rendezvous limits, and copy mechanisms.
constexpr std::array transport_variables{
    TransportVariable{"OMPI_MCA_btl_vader_eager_limit", "1024 4096 16384 32768", Path::within_host},
    TransportVariable{"OMPI_MCA_btl_sm_eager_limit", "1024 4096 16384 32768", Path::within_host},
    TransportVariable{"OMPI_MCA_btl_vader_single_copy_mechanism", "", Path::within_host},
    TransportVariable{"OMPI_MCA_smsc", "cma xpmem knem ^cma,xpmem,knem", Path::within_host, "cma"},
    TransportVariable{"OMPI_MCA_btl_tcp_eager_limit", "16384 65536 131072", Path::between_hosts},
    TransportVariable{"MPIR_CVAR_CH4_CMA_ENABLE", "0 1", Path::within_host},
    TransportVariable{"MPIR_CVAR_CH4_IPC_CMA_P2P_THRESHOLD", "2048 8192 65536", Path::within_host},
    TransportVariable{"MPIR_CVAR_CH4_SHM_POSIX_IQUEUE_CELL_SIZE", "4096 16384 65536",
                      Path::within_host},
    TransportVariable{"MPIR_CVAR_NEMESIS_SHM_EAGER_MAX_SZ", "4096 16384 65536", Path::within_host},
    TransportVariable{"MPIR_CVAR_CH4_OFI_EAGER_THRESHOLD", "4096 16384 131072",
                      Path::between_hosts},
    TransportVariable{"MPIR_CVAR_CH3_EAGER_MAX_MSG_SIZE", "16384 131072 524288",
                      Path::between_hosts},
    TransportVariable{ucx_limit, "auto 2048 32768 262144", Path::ucx, "auto"},
    TransportVariable{"UCX_TLS", "all ^cma,knem,xpmem", Path::ucx, "all"},
};

bool has_rdma_card() {
  std::error_code absent;
  return !std::filesystem::is_empty("/sys/class/infiniband", absent) && !absent;
}

// Open MPI takes UCX only for a network that gains by it, or when it is told to.
bool uses_ucx(const Baseline& baseline) {
  if (baseline.dialect() != Dialect::openmpi) {
    return lower_case(baseline.results.launches.front().version).find("ucx") != std::string::npos;
  }
  const std::string pml = baseline.setting("OMPI_MCA_pml");
  if (!pml.empty()) return pml.starts_with("ucx");
  return baseline.lists("OMPI_MCA_pml_ucx_priority") && has_rdma_card();
}

// Of Open MPI: 5 or later.
bool is_version_5(const Baseline& baseline) { return baseline.lists("OMPI_MCA_smsc"); }

bool is_on_path(const TransportVariable& variable, const Baseline& baseline) {
  if (variable.path == Path::ucx) return uses_ucx(baseline);
  // Open MPI 5 still lists its shared memory under the name that version 4 gave it.
  const std::string name = variable.name;
  const bool is_of_version_4 = name.find("_vader_") != std::string::npos;
  const bool is_of_version_5 = name.find("_btl_sm_") != std::string::npos;
  return baseline.lists(name) && (is_version_5(baseline) ? !is_of_version_4 : !is_of_version_5) &&
         (variable.path == Path::within_host ? has_case_within_hosts
                                             : has_case_between_hosts)(baseline.results);
}

Words enumerated_names(const Baseline& baseline, const std::string& variable) {
  Words names;
  if (const auto* values = baseline.known.enumeration(baseline.setup.worker.library, variable)) {
    for (const auto& [name, number] : values->choices) names.push_back(name);
  }
  return names;
}

// A UCX that has a limit for each path prints both.
bool has_limits_by_path(const Baseline& baseline) {
  const auto* facts = baseline.known.facts(baseline.setup.worker.library, ucx_limit);
  return facts != nullptr && facts->preset_text.find("intra:") != std::string::npos;
}

void add_transports(const Baseline& baseline, Tunables& all) {
  for (const TransportVariable& variable : transport_variables) {
    if (!is_on_path(variable, baseline)) continue;
    Tunable tunable{variable.name, split_at_blanks(variable.values)};
    if (tunable.values.empty()) tunable.values = enumerated_names(baseline, variable.name);
    const std::string current = baseline.setting(variable.name);
    if (tunable.variable == ucx_limit && has_limits_by_path(baseline)) {
      tunable.values =
          limits_by_path(tunable.values, current, has_case_within_hosts(baseline.results),
                         has_case_between_hosts(baseline.results));
    }
    std::erase_if(tunable.values, [&](const std::string& value) {
      const bool lacks_component = tunable.variable == "OMPI_MCA_smsc" && !value.starts_with('^') &&
                                   !baseline.lists("OMPI_MCA_smsc_" + value + "_priority");
      return baseline.has(variable.name, value) || (current.empty() && value == variable.usual) ||
             lacks_component;
    });
    all.push_back(std::move(tunable));
  }
}

// Whether Open MPI asks the component for collectives before coll_tuned.
bool outranks_tuned(const Baseline& baseline, const std::string& component) {
  const std::string start = "OMPI_MCA_coll_" + component;
  const std::string chosen = baseline.setting("OMPI_MCA_coll");
  const bool excludes = chosen.starts_with('^');
  const bool is_named =
      std::ranges::count(split(chosen.substr(excludes ? 1 : 0), ','), component) > 0;
  return baseline.lists(start + "_priority") && (chosen.empty() || is_named != excludes) &&
         baseline.number_of(start + "_enable") != 0 &&
         baseline.number_of(start + "_priority") >
             baseline.number_of("OMPI_MCA_coll_tuned_priority");
}

// What brings a collective back to coll_tuned. han can give up one collective, the others only all.
Variables back_to_tuned(const Baseline& baseline, const std::string& collective) {
  Variables needs;
  if (outranks_tuned(baseline, "ucc")) needs["OMPI_MCA_coll_ucc_enable"] = "0";
  if (outranks_tuned(baseline, "hcoll") && has_rdma_card() && collective != "scan" &&
      collective != "gather" && collective != "scatter")
    needs["OMPI_MCA_coll_hcoll_enable"] = "0";
  const std::string module =
      "OMPI_MCA_coll_han_" + collective + "_dynamic_global_communicator_module";
  const std::string tuned = "3";
  if (outranks_tuned(baseline, "han") && baseline.lists(module) && collective != "allgatherv" &&
      !baseline.has(module, tuned) && has_case_within_hosts(baseline.results) &&
      has_case_between_hosts(baseline.results)) {
    // Version 4 runs han's allreduce on the other component's data, and crashes.
    if (collective == "allreduce" && !is_version_5(baseline)) {
      needs["OMPI_MCA_coll_han_priority"] = "0";
    } else {
      needs[module] = tuned;
    }
  }
  return needs;
}

// Those of `offered` that break no program, and differ from the baseline.
Tunable safe_algorithms(const Baseline& baseline, const std::string& collective, Words offered,
                        bool has_own_file, Variables needs = {}) {
  const std::string forced = baseline.forced_algorithm(collective);
  std::erase_if(offered, [&](const std::string& value) {
    const bool is_current = forced.empty() ? is_own_choice(value) : value == forced;
    return (is_current && !has_own_file && needs.empty()) ||
           !is_right_for_every_call(baseline.dialect(), collective, value);
  });
  // What takes a collective from another component does so at every size.
  const Reach reach =
      needs.empty() ? collectives_of(baseline.dialect()).at(collective).reach : Reach::everywhere;
  return {algorithm_variable(baseline.dialect(), collective), std::move(offered),
          "coll." + collective, std::move(needs), reach};
}

Tunable openmpi_algorithms(const Baseline& baseline, const std::string& collective) {
  return safe_algorithms(
      baseline, collective,
      enumerated_names(baseline, algorithm_variable(Dialect::openmpi, collective)),
      baseline.has_dynamic_rules() && !baseline.setting(rules_file_variable).empty(),
      back_to_tuned(baseline, collective));
}

Tunable mpich_algorithms(const Baseline& baseline, const std::string& collective) {
  const auto* facts = baseline.known.facts(baseline.setup.worker.library,
                                           algorithm_variable(baseline.dialect(), collective));
  return safe_algorithms(baseline, collective,
                         facts != nullptr ? values_described(facts->description) : Words(), false);
}

// SimGrid lists its algorithms when it is given one that it lacks.
Tunable simgrid_algorithms(const Baseline& baseline, const std::string& collective) {
  Tunable tunable{algorithm_variable(Dialect::simgrid, collective), {}, "coll." + collective};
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
  const Dialect dialect = baseline.dialect();
  const auto algorithms_of = dialect == Dialect::openmpi   ? openmpi_algorithms
                             : dialect == Dialect::simgrid ? simgrid_algorithms
                                                           : mpich_algorithms;
  for (const auto& [name, collective] : collectives_of(dialect)) {
    if (std::ranges::count(baseline.results.cases, "coll." + name, &Case::benchmark) > 0)
      all.push_back(algorithms_of(baseline, name));
  }
}

// What --env sets stays fixed.
bool changes_fixed(const Tunable& tunable, const Baseline& baseline, const Variables& fixed) {
  Words changed{tunable.variable};
  for (const auto& [name, value] : tunable.needs) changed.push_back(name);
  if (!tunable.benchmark.empty() && baseline.dialect() == Dialect::openmpi) {
    changed.push_back(rules_file_variable);
    if (!baseline.has_dynamic_rules()) changed.push_back(dynamic_rules_variable);
  } else if (tunable.has_rules()) {
    append(changed, {variable_of(Tree::algorithms), variable_of(Tree::compositions)});
  }
  return std::ranges::any_of(changed,
                             [&](const std::string& name) { return fixed.contains(name); });
}

}  // namespace

Words limits_by_path(const Words& limits, const std::string& current, bool within, bool between) {
  std::map<std::string, std::string> parts{{"", "auto"}};
  for (const std::string& part : split(current, ',')) {
    const std::size_t colon = part.find(':');
    parts[colon == std::string::npos ? "" : part.substr(0, colon)] = part.substr(colon + 1);
  }
  const std::string intra = parts.try_emplace("intra", parts[""]).first->second;
  const std::string inter = parts.try_emplace("inter", parts[""]).first->second;
  Words values;
  for (const std::string& limit : limits) {
    const bool changes_within = within && limit != intra;
    const bool changes_between = between && limit != inter;
    if (changes_within) values.push_back(fmt::format("intra:{},inter:{}", limit, inter));
    if (changes_between) values.push_back(fmt::format("intra:{},inter:{}", intra, limit));
    if (changes_within && changes_between)
      values.push_back(fmt::format("intra:{0},inter:{0}", limit));
  }
  return values;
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

std::vector<Tunable> find_tunables(const Baseline& baseline, const RunOptions& options,
                                   const std::vector<Tunable>& tried, bool only_tried) {
  Tunables all;
  if (!baseline.setup.worker.is_simulated()) add_transports(baseline, all);
  add_algorithms(baseline, all);
  for (Tunable& tunable : all) {
    if (only_tried || changes_fixed(tunable, baseline, options.launch.environment))
      tunable.values.clear();
  }
  for (Tunable own : tried) {
    own.variable = baseline.usual_spelling(own.variable);
    const auto known = std::ranges::find(all, own.variable, &Tunable::variable);
    Tunable& tunable = known != all.end() ? *known : all.emplace_back(own);
    tunable.values = checked_values(own, baseline);
    if (changes_fixed(tunable, baseline, options.launch.environment)) {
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
