#include "commands/report/collection.hpp"

#include <fmt/format.h>
#include <future>
#include <numeric>
#include <utility>

#include "base/units.hpp"
#include "catalog/memory.hpp"
#include "commands/report/names.hpp"
#include "results/excerpt.hpp"
#include "results/summary.hpp"
#include "store/counts.hpp"
#include "store/merge.hpp"
#include "store/reader.hpp"

namespace hopmark {
namespace {

// Whether a protocol switch of one would be a switch of the other.
bool is_same_library(const Provenance& a, const Provenance& b) {
  return a.main_version() == b.main_version() && a.environment == b.environment &&
         a.hosts_by_rank == b.hosts_by_rank &&
         (a.library_paths.empty() || b.library_paths.empty() ||
          std::ranges::includes(a.library_paths, b.library_paths));
}

bool has_pingpong(const Results& results) {
  return std::ranges::count(results.cases, "p2p.pingpong", &Case::benchmark) > 0;
}

}  // namespace

Collection::Collection(const Words& paths, double threshold, Pooling pooling) {
  const Words names = short_names(paths);
  // Two files at a time.
  const auto start_reading = [&](std::size_t index) {
    return index < paths.size()
               ? std::async(std::launch::async, read_results, paths[index], pooling)
               : std::future<Results>();
  };
  std::future<Results> next = start_reading(0);
  for (std::size_t index = 0; index < paths.size(); ++index) {
    Results results = std::exchange(next, start_reading(index + 1)).get();
    Source& source =
        sources.emplace_back(Source{names[index], with_values_as_variants(std::move(results))});
    if (const ScanResults* scan = source.results.scan()) source.network.emplace(*scan);
    if (source.results.search() != nullptr) source.switches = find_switches(source.results);
  }
  // So that a case has one name in all comparisons.
  std::vector<LoggedCases> logs;
  for (Source& source : sources) logs.push_back({&source.results.cases, &source.results.marks});
  for (const std::string& note : assume_rank_counts(logs))
    sources.back().results.notes.push_back(note);
  if (std::ranges::any_of(sources,
                          [](const Source& each) { return has_tables_apart(each.results); })) {
    Counterparts counterparts;
    for (Source& source : sources) counterparts.rename(source.results.cases, source.results.marks);
  }
  choose_sides();
  if (sides.size() > max_variants) {
    throw UserError(
        fmt::format("a page holds at most {} files and variants. Put repeats of one run in a "
                    "folder, and name that.",
                    max_variants));
  }
  label_sides(sides);

  merged.add(record::Run{});
  merged.add(record::End{});
  Merger merger(merged);
  for (const Side& side : sides) {
    if (side.variant == 0) merger.add_variants(side.source->results);
  }
  merged = merger.take();
  for (CaseId id = 0; id < merged.cases.size(); ++id) ids_[key_of(merged.cases[id])] = id;
  compare_sides(threshold);
}

CaseId Collection::id_of(const Case& which) const { return ids_.at(key_of(which)); }

// A search is a series only if no run has the curve that its switches belong to.
void Collection::choose_sides() {
  for (const Source& source : sources) {
    if (source.network || source.switches || source.results.profile() != nullptr) continue;
    for (std::size_t variant = 0; variant < source.results.variants.size(); ++variant)
      sides.push_back({&source, variant, provenance_of(source.results, variant)});
  }
  for (const Source& source : sources) {
    if (!source.switches || source.results.variants.empty()) continue;
    const Side own{&source, 0, provenance_of(source.results, 0), "", source.switches->switches};
    bool has_curve = false;
    for (Side& side : sides) {
      if (std::ranges::any_of(source.results.cases,
                              [](const Case& which) { return needs_gpu(which); }))
        break;
      if (side.source->switches || !has_pingpong(side.source->results) ||
          !is_same_library(side.provenance, own.provenance))
        continue;
      side.switches = own.switches;
      has_curve = true;
    }
    if (!has_curve) sides.push_back(own);
  }
}

void Collection::compare_sides(double threshold) {
  const auto share_a_case = [&](std::size_t a, std::size_t b) {
    for (CaseId id = 0; id < merged.cases.size(); ++id) {
      if (has_time(merged.variants[a].cases[id]) && has_time(merged.variants[b].cases[id]))
        return true;
    }
    return false;
  };
  std::vector<std::size_t> plain;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const Source& source = *sides[side].source;
    if (source.switches || sides[side].variant > 0) continue;
    if (std::vector<std::size_t> own(source.results.variants.size()); own.size() > 1) {
      std::iota(own.begin(), own.end(), side);
      const auto& tuning = source.results.tuning;
      adopt(compare_variants(source.results, {tuning ? tuning->header.threshold : threshold}), own);
      continue;
    }
    const auto first =
        std::ranges::find_if(plain, [&](std::size_t other) { return share_a_case(other, side); });
    if (first != plain.end()) {
      adopt(compare_files(sides[*first].source->results, source.results, {"", ""}, {threshold}),
            {*first, side});
    }
    plain.push_back(side);
  }
}

void Collection::adopt(ComparisonSet set, const std::vector<std::size_t>& its_sides) {
  for (std::size_t variant = 0; variant < its_sides.size(); ++variant)
    set.labels[variant] = sides[its_sides[variant]].label;
  const ComparisonSet& kept = comparisons.emplace_back(std::move(set));
  for (const Comparison& comparison : kept.comparisons) {
    Side& side = sides[its_sides[comparison.sides.new_variant]];
    side.baseline = its_sides[comparison.sides.old_variant];
    for (std::size_t id = 0; const Change& change : comparison.changes) {
      if (const Case& which = kept.results.cases[id++]; change.ratio)
        side.changes[id_of(which)] = &change;
    }
  }
}

}  // namespace hopmark
