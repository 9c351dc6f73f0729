// Results as JSON and CSV.

#include "catalog/catalog.hpp"
#include "output/data_table.hpp"
#include "output/results.hpp"
#include "results/floor.hpp"
#include "results/provenance.hpp"
#include "results/rank_placement.hpp"
#include "results/summary.hpp"
#include "results/weights.hpp"

namespace hopmark {
namespace {

void add_epoch(Json& object, const Case& which, double time_s, double issue_share) {
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  const double operations = benchmark != nullptr ? benchmark->operations(which) : 1;
  const double issue_s = time_s * issue_share;
  object["issue_s"] = figure_or_null(issue_s);
  object["sync_s"] = figure_or_null(time_s - issue_s);
  object["issue_per_op_s"] = figure_or_null(issue_s / operations);
  object["sync_per_op_s"] = figure_or_null((time_s - issue_s) / operations);
  object["ops_per_s"] = figure_or_null(operations / time_s);
}

void add_tail(Json& object, const TailSummary& tail) {
  constexpr std::array<const char*, tail_quantiles.size()> keys{"p50_s", "p90_s", "p99_s", "p999_s",
                                                                "max_s"};
  for (std::size_t i = 0; i < keys.size(); ++i)
    object[keys.at(i)] = figure_or_null(tail.seconds.at(i));
  object["tail_samples"] = tail.samples;
}

void add_floor(Json& object, const Floor& floor, const Case& which,
               const Measurements& measurements) {
  if (const auto floor_s = floor.time_s(which, measurements))
    object["floor_s"] = figure_or_null(floor_s);
  for (std::size_t state = 0; const Floor::InState& found : floor.by_state(measurements)) {
    const double line_s = floor.states().all()[state++].centre;
    if (!found.time_s) continue;
    object["states"].push_back({{"line_s", figure_or_null(line_s)},
                                {"time_s", figure_or_null(found.time_s)},
                                {"launches", found.launches}});
  }
}

void add_hosts(Json& object, const RankPlacement& placement, const Case& which,
               const Measurements& measurements) {
  const RankPlacement::Placed placed = placement.of(which, measurements);
  object["same_host"] = or_null(placed.share_host);
  object["distance"] = placed.distance ? Json(to_string(*placed.distance)) : Json();
  if (!placement.spans_hosts()) return;
  for (const record::Rank* rank : placed.pair) object["hosts"].push_back(rank->host);
}

Json ranks_of(const Results& results, std::size_t variant) {
  Json ranks = Json::array();
  for (const record::Rank& rank : results.ranks) {
    if (results.setups[results.launches[rank.launch].setup].variant != variant) continue;
    if (rank.rank == 0 && !ranks.empty()) break;
    ranks.push_back({{"rank", rank.rank},
                     {"host", rank.host},
                     {"cpus", rank.cpus},
                     {"numa_node", rank.numa_node}});
    if (rank.gpu) {
      ranks.back().update({{"gpu", *rank.gpu},
                           {"gpu_id", or_null(rank.gpu_id)},
                           {"gpu_driver", or_null(rank.gpu_driver)}});
    }
  }
  return ranks;
}

Json result_object(const Results& results, const Floor& floor, const RankPlacement& placement,
                   const Variant& variant, std::size_t id) {
  const Case which = variant.whole(results.cases[id]);
  const Measurements& measurements = variant.cases[id];
  const Summary summary = summarize(measurements);
  Json object = Json::object();
  object["benchmark"] = which.benchmark;
  object["axes"] = axes_to_json(which.axes);
  object["variant"] = or_null(variant.shown_name());
  object["status"] = to_string(summary.status.value());
  object["detail"] = summary.detail.empty() ? Json() : Json(summary.detail);
  object["time_s"] = figure_or_null(summary.time_s);
  object["low_s"] = summary.interval ? figure_or_null(summary.interval->low) : Json();
  object["high_s"] = summary.interval ? figure_or_null(summary.interval->high) : Json();
  object["bytes_per_s"] =
      summary.time_s ? figure_or_null(bytes_moved(which, measurements) / *summary.time_s) : Json();
  if (const double bytes = bus_bytes_moved(which, measurements);
      (bytes > 0 || bus_bytes(which)) && summary.time_s)
    object["bus_bytes_per_s"] = figure_or_null(bytes / *summary.time_s);
  object["launches"] = summary.launches;
  object["oversubscribed"] = results.run->oversubscribe;
  add_hosts(object, placement, which, measurements);
  if (measurements.working_set_bytes > 0)
    object["working_set_bytes"] = measurements.working_set_bytes;
  if (summary.time_s && summary.issue_share)
    add_epoch(object, which, *summary.time_s, *summary.issue_share);
  if (summary.time_s && is_timed_per_message(which, measurements))
    object["ops_per_s"] = figure_or_null(1 / *summary.time_s);
  if (const auto& overlap = summary.overlap) {
    object["overlap"] = figure_or_null(overlap->share);
    object["overlap_low"] = overlap->interval ? figure_or_null(overlap->interval->low) : Json();
    object["overlap_high"] = overlap->interval ? figure_or_null(overlap->interval->high) : Json();
  }
  if (summary.slowest) {
    if (summary.slowest->rank != unnamed_rank) object["slowest_pe"] = summary.slowest->rank;
    object["slowest_s"] = figure_or_null(summary.slowest->time_s);
  }
  add_floor(object, floor, which, measurements);
  if (summary.tail) add_tail(object, *summary.tail);
  if (measurements.soak) {
    object["transfers_checked"] = measurements.soak->checked;
    object["transfers_failed"] = measurements.soak->failed;
  }
  return object;
}

}  // namespace

Json run_header(const Results& results) {
  const Floor floor(results);
  Json states = Json::array();
  for (const Clusters::Cluster& state : floor.states().all()) {
    states.push_back(
        {{"line_s", figure_or_null(state.centre)}, {"share", figure_or_null(state.share)}});
  }
  Json variants = Json::array();
  for (std::size_t index = 0; index < results.variants.size(); ++index) {
    const Provenance provenance = provenance_of(results, index);
    variants.push_back({{"variant", or_null(results.variants[index].shown_name())},
                        {"library", provenance.library()},
                        {"library_path", provenance.library_path()},
                        {"method", provenance.method},
                        {"launcher", provenance.launcher()},
                        {"hosts", provenance.hosts()},
                        {"cpu", provenance.cpu()},
                        {"binding", provenance.binding()},
                        {"ranks", ranks_of(results, index)},
                        {"environment", provenance.all_variables()}});
    if (!provenance.gpus.empty())
      variants.back().update({{"gpu", provenance.gpu()}, {"gpu_shared", provenance.shares_gpu}});
  }
  Json header{
      {"complete", results.is_complete()},
      {"schedule", have_taken_turns(results) ? "turns" : "launches"},
      {"unmeasured", tally(results).unmeasured},
      {"started", results.run->started},
      {"command", results.run->command},
      {"labels", results.labels()},
      {"seed", results.run->seed},
      {"provenance", variants},
      {"floor",
       {{"memcpy_bytes_per_s", figure_or_null(floor.memcpy_bytes_per_s())}, {"states", states}}},
      {"notes", results.notes}};
  if (const LikeResults* like = results.like(); like != nullptr && !results.variants.empty()) {
    header["like"] = {{"profile", like->header.profile},
                      {"share_left_out", figure_or_null(share_left_out(results))}};
    for (const WeightedCase& each : weighted_cases(results)) {
      const Case& which = results.cases[each.id];
      header["like"]["cases"].push_back(
          {{"benchmark", which.benchmark},
           {"axes", axes_to_json(which.axes)},
           {"share", figure_or_null(each.time_s / like->header.time_s)}});
    }
  }
  return header;
}

DataList with_origin(DataList list, Format format, const Results& results) {
  if (format != Format::csv) return list;
  Json origin{{"date", results.run->started}, {"library", ""}};
  for (const auto& [key, value] : results.labels()) origin["label_" + key] = value;
  std::map<Json, std::string> libraries;
  for (std::size_t variant = 0; variant < results.variants.size(); ++variant) {
    libraries[or_null(results.variants[variant].shown_name())] =
        provenance_of(results, variant).library();
  }
  for (const auto& item : origin.items()) {
    if (!list.keys.empty()) list.keys.push_back(item.key());
  }
  list.objects = [plain = list.objects, origin, libraries](const auto& emit) {
    plain([&](Json object) {
      object.update(origin);
      if (const auto its = libraries.find(object.value("variant", Json())); its != libraries.end())
        object["library"] = its->second;
      emit(object);
    });
  };
  return list;
}

DataList result_list(const Results& results) {
  // All of them, so that the columns of CSV depend only on which cases were asked for.
  const Words keys = split_at_blanks(
      "benchmark axes variant status detail time_s low_s high_s bytes_per_s launches "
      "oversubscribed "
      "same_host hosts working_set_bytes floor_s states distance bus_bytes_per_s issue_s sync_s "
      "issue_per_op_s sync_per_op_s ops_per_s overlap "
      "overlap_low overlap_high slowest_pe slowest_s p50_s p90_s p99_s p999_s max_s tail_samples "
      "transfers_checked transfers_failed");
  return {"results",
          [&results, floor = Floor(results), placement = RankPlacement(results)](const auto& emit) {
            for (const Variant& variant : results.variants) {
              for (std::size_t id = 0; id < results.cases.size(); ++id) {
                if (status_of(variant.cases[id]))
                  emit(result_object(results, floor, placement, variant, id));
              }
            }
          },
          keys, axes_of(results.cases)};
}

}  // namespace hopmark
