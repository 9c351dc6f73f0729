#include "store/import/nccl_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "base/text.hpp"

namespace hopmark {
namespace {

using Figures = NcclRun::Figures;

constexpr double half_last_digit = 0.005;  // of a bandwidth in GB/s

std::int64_t ranks_in(const NcclRun& run) {
  return run.devices.empty() ? 0
                             : std::ranges::max(run.devices, {}, &NcclRun::Device::rank).rank + 1;
}

bool is_rocm(const NcclRun& run) {
  const auto has_model = [&](std::string_view makers) {
    return !run.devices.empty() &&
           std::ranges::any_of(letter_runs(run.devices.front().rest),
                               [&](const std::string& word) { return is_among(word, makers); });
  };
  return has_model("amd instinct radeon vega gfx") ||
         (run.mentions_rocm && !has_model("nvidia tesla quadro geforce"));
}

// The figures whose bandwidths have the most digits.
const Figures& most_precise(const NcclRun& run) {
  const Figures* best = &run.rows.front().figures.front();
  for (const NcclRun::Row& row : run.rows) {
    if (row.figures.front().bus_gb_per_s > best->bus_gb_per_s) best = &row.figures.front();
  }
  return *best;
}

double printed_bus_bytes(const Figures& figures) {
  return 1e9 * figures.bus_gb_per_s * figures.timed.time_s.value_or(0);
}

// Two decimals say little of a small size, but the bus counts the same share of every size.
double bus_bytes_of(const Figures& figures, const Figures& best) {
  const double printed = printed_bus_bytes(figures);
  if (figures.bus_gb_per_s >= 1 || best.timed.size <= 0) return printed;
  const double scaled = printed_bus_bytes(best) * static_cast<double>(*figures.timed.size) /
                        static_cast<double>(*best.timed.size);
  const double last_digit = 1e9 * 2 * half_last_digit * figures.timed.time_s.value_or(0);
  return std::abs(scaled - printed) <= last_digit ? scaled : printed;
}

// The collectives that print such columns. alltoall and sendrecv do not check in place.
Words fitting_collectives(const NcclRun& run) {
  const NcclRun::Row& row = run.rows.front();
  if (row.root >= 0 && !row.op.empty()) return {"reduce"};
  const bool is_checked = row.figures.size() > 1 && row.figures.front().error;
  const bool skips_check = is_checked && !row.figures.back().error;
  const Figures& best = most_precise(run);
  const auto n = static_cast<double>(ranks_in(run));
  const auto has_bus_share = [&](double share) {
    const double expected = share * best.algorithm_gb_per_s;
    return n == 0 ||
           std::abs(best.bus_gb_per_s - expected) <= 4 * half_last_digit + 1e-3 * expected;
  };
  Words fitting;
  const auto add = [&](const char* name, bool fits) {
    if (fits) fitting.emplace_back(name);
  };
  if (row.root >= 0) {
    add("broadcast", has_bus_share(1));
    add("gather", has_bus_share((n - 1) / n));
    add("scatter", has_bus_share((n - 1) / n));
  } else if (row.op.empty()) {
    const bool is_hypercube = has_bus_share(1) && !has_bus_share((n - 1) / n);
    add("hypercube", is_hypercube && !skips_check);
    add("all_gather", !is_hypercube && !skips_check);
    add("alltoall", skips_check || (!is_hypercube && !(is_checked && run.counts_errors)));
  } else {
    add("all_reduce", !skips_check && has_bus_share(2 * (n - 1) / n));
    add("reduce_scatter", !skips_check && has_bus_share((n - 1) / n));
    add("sendrecv", skips_check || (!is_checked && has_bus_share(1)));
  }
  return fitting;
}

// Where several fit, the file's name may say which.
std::string collective_like(const NcclRun& run) {
  const auto letters = [](const std::string& text) { return join(letter_runs(text), ""); };
  const std::string name = letters(std::filesystem::path(run.path).filename());
  const Words fitting = fitting_collectives(run);
  Words named = fitting;
  std::erase_if(named, [&](const std::string& each) {
    return name.find(letters(each)) == std::string::npos;
  });
  return join(named.size() == 1 ? named : fitting, "_or_");
}

// As old versions had it.
double largest_allowed_difference(const std::string& datatype, std::int64_t ranks) {
  static const std::map<std::string, double> for_each_peer{
      {"half", 1e-2}, {"bfloat16", 1e-2}, {"float", 1e-5}, {"double", 1e-12}};
  const auto found = for_each_peer.find(datatype);
  return found == for_each_peer.end()
             ? 0
             : found->second * static_cast<double>(std::max<std::int64_t>(1, ranks - 1));
}

// A run that says FAILED has a wrong case, although rank 0 prints only its own differences.
void mark_wrong_figures(NcclRun& run) {
  const std::int64_t ranks = ranks_in(run);
  const auto mark = [&](const auto& is_wrong) {
    bool has_marked = false;
    for (NcclRun::Row& row : run.rows) {
      for (Figures& figures : row.figures) {
        if (!is_wrong(row, figures)) continue;
        has_marked = true;
        figures.timed.status = Status::wrong;
        figures.timed.detail =
            figures.error.value_or(0) == 0
                ? "the tool's own check failed, and does not say at which size"
                : fmt::format(fmt::runtime(run.counts_errors
                                               ? "the tool's own check found {:g} wrong elements"
                                               : "the tool's own check found a difference of {:g}"),
                              *figures.error);
      }
    }
    return has_marked;
  };
  const bool has_marked = mark([&](const NcclRun::Row& row, const Figures& figures) {
    if (run.counts_errors || figures.is_marked) return figures.error.value_or(0) != 0;
    return run.is_in_bounds != true &&
           !(figures.error.value_or(0) <= largest_allowed_difference(row.datatype, ranks));
  });
  if (!has_marked && run.is_in_bounds == false)
    mark([](const NcclRun::Row& /*row*/, const Figures& /*figures*/) { return true; });
}

// Programs differ in these, whether or not they can be named.
Words habits_of(const NcclRun::Row& row) {
  Words habits;
  if (row.count > 0) habits.push_back(fmt::format("size/count={}", row.size / row.count));
  for (const Figures& figures : row.figures) {
    if (!figures.error)
      habits.emplace_back(figures.is_in_place ? "unchecked_in_place" : "unchecked");
  }
  return habits;
}

void add_placement(NcclRun& run) {
  std::set<std::string> hosts;
  std::set<std::string> groups;
  std::set<std::string> devices;
  for (const NcclRun::Device& device : run.devices) {
    hosts.insert(device.host);
    groups.insert(device.group);
    devices.insert(fmt::format("rank {} group {} on {} {}", device.rank, device.group, device.host,
                               device.rest));
  }
  if (run.devices.empty()) return;
  run.traits[Trait::nodes] = shared({std::to_string(run.copies > 1 ? 1 : hosts.size())});
  run.traits[Trait::split] = shared({std::to_string(groups.size())});
  run.traits[Trait::hosts] = shared({hosts.begin(), hosts.end()});
  run.traits[Trait::devices] = shared({devices.begin(), devices.end()});
}

Table empty_table(const NcclRun& run) {
  const bool on_rocm = is_rocm(run);
  Case which{run.program, {}};
  if (run.program.empty()) {
    which.benchmark = unnamed_nccl_program;
    if (const std::string like = collective_like(run); !like.empty())
      which.axes.emplace_back(resemblance, like);
  }
  which.axes.emplace_back(axis::memory, on_rocm ? "rocm" : "cuda");
  if (ranks_in(run) > 0) which.axes.emplace_back(axis::ranks, ranks_in(run));
  const std::string tool = (on_rocm ? "rccl-tests " : "nccl-tests ") + run.version;
  return {
      .heading = {std::string(trim(tool)), which, 1,
                  run.is_on_cpu_clock ? "one call, on the CPU's clock" : "one call", run.command},
      .columns = {.has_size = true},
      .place = run.place,
      .path = run.path,
      .section = run.section,
      .traits = run.traits};
}

}  // namespace

std::vector<Table> tables_of(NcclRun run) {
  if (run.rows.empty()) return {};
  mark_wrong_figures(run);
  add_placement(run);
  run.traits[Trait::columns] = shared(habits_of(run.rows.back()));
  const Table empty = empty_table(run);
  const Figures& best = most_precise(run);
  std::vector<Table> tables;
  std::map<std::pair<Axes, std::size_t>, std::size_t> places;    // by axes and copy
  std::map<std::pair<Axes, std::int64_t>, std::size_t> comings;  // by axes and size
  for (const NcclRun::Row& row : run.rows) {
    for (const Figures& figures : row.figures) {
      Axes axes{{axis::datatype, row.datatype}};
      if (!row.op.empty()) axes.emplace_back(axis::op, row.op);
      if (row.root >= 0) axes.emplace_back("root", row.root);
      axes.emplace_back(axis::place, figures.is_in_place ? "in_place" : "separate");
      const std::size_t copy = comings[{axes, row.size}]++ % run.copies;
      const auto [entry, is_new] = places.try_emplace({axes, copy}, tables.size());
      if (is_new) {
        Axes& all = tables.emplace_back(empty).heading.which.axes;
        all.insert(all.end(), axes.begin(), axes.end());
      }
      tables[entry->second].rows.emplace_back(figures.timed).bus_bytes =
          bus_bytes_of(figures, best);
    }
  }
  return tables;
}

}  // namespace hopmark
