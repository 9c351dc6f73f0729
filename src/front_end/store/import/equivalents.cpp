#include "store/import/equivalents.hpp"

#include <algorithm>
#include <map>

#include "catalog/catalog.hpp"
#include "catalog/memory.hpp"

namespace hopmark {
namespace {

const std::map<std::string, Case> same_loops{
    {"latency", {"p2p.pingpong", {}}},
    {"latency_persistent", {"p2p.pingpong", {{axis::mode, "persistent"}}}},
    {"bw", {"p2p.bandwidth", {{axis::direction, "one"}, {axis::buffers, "single"}}}},
    {"bibw", {"p2p.bandwidth", {{axis::direction, "both"}, {axis::buffers, "single"}}}},
    {"mbw_mr", {"p2p.bandwidth", {{axis::direction, "one"}, {axis::buffers, "single"}}}},
    {"put_latency", {"rma.latency", {{axis::op, "put"}}}},
    {"get_latency", {"rma.latency", {{axis::op, "get"}}}},
    {"put_bw", {"rma.bandwidth", {{axis::op, "put"}, {axis::direction, "one"}}}},
    {"get_bw", {"rma.bandwidth", {{axis::op, "get"}, {axis::direction, "one"}}}},
    {"put_bibw", {"rma.bandwidth", {{axis::op, "put"}, {axis::direction, "both"}}}},
};

// docs/osu-and-imb.md says how each of these differs.
bool changes_loop(const Case& table, const Case& ours) {
  const bool takes_turns = ours.benchmark == "rma.latency" &&
                           (table.has(axis::sync("fence")) || table.has(axis::sync("pscw")));
  return takes_turns || table.has(axis::sync("flush_local")) ||
         table.number_or(axis::pairs, 1) > 1 || !axis::memory.offers(memory_of(table)) ||
         !axis::memory.offers(memory_of(table, true)) || table.has(axis::options);
}

}  // namespace

Case case_of_osu_table(const std::string& program, const Axes& details, const std::string& tool) {
  Case which{"osu_" + program, details};
  const auto same = same_loops.find(program);
  Case ours = same != same_loops.end() ? same->second : Case{"coll." + program, {}};
  // That release printed hopmark's own benchmarks under OSU's names.
  const bool is_own = tool == "hopmark 0.1.0";
  if (is_own) {
    std::erase(ours.axes, Axes::value_type(axis::buffers, "single"));
    std::erase_if(which.axes, [](const auto& axis) { return axis.first == axis::datatype.name; });
  }
  if (same != same_loops.end() && program != "mbw_mr")
    std::erase(which.axes, Axes::value_type(axis::ranks, 2));
  if (!is_own && (same == same_loops.end() || changes_loop(which, ours))) return which;
  ours.axes.insert(ours.axes.end(), which.axes.begin(), which.axes.end());
  return ours;
}

}  // namespace hopmark
