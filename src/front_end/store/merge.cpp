#include "store/merge.hpp"

#include <algorithm>

#include "catalog/catalog.hpp"
#include "store/import/nccl_run.hpp"

namespace hopmark {
namespace {

void absorb(Measurements& into, Measurements from, std::size_t first_launch) {
  if (!from.visits.empty()) into.is_exact = from.is_exact && (into.is_exact || into.visits.empty());
  for (VisitTime& visit : from.visits) visit.launch += static_cast<std::uint32_t>(first_launch);
  into.visits.insert(into.visits.end(), from.visits.begin(), from.visits.end());
  into.copies_s.insert(into.copies_s.end(), from.copies_s.begin(), from.copies_s.end());
  into.stagings_s.insert(into.stagings_s.end(), from.stagings_s.begin(), from.stagings_s.end());
  into.disturbed_visits += from.disturbed_visits;
  if (from.failure) into.fail(std::move(*from.failure));
  if (from.soak) into.add_soak(*from.soak);
  for (const auto& [seconds, count] : from.tail) into.tail[seconds] += count;
  for (const auto& [rank, ratios] : from.slowest_ratios) {
    into.slowest_ratios[rank].insert(into.slowest_ratios[rank].end(), ratios.begin(), ratios.end());
  }
  into.working_set_bytes = std::max(into.working_set_bytes, from.working_set_bytes);
  into.rounding = std::max(into.rounding, from.rounding);
  into.is_below_precision = into.is_below_precision || from.is_below_precision;
  into.is_per_message = into.is_per_message || from.is_per_message;
  if (into.bus_bytes == 0) into.bus_bytes = from.bus_bytes;
  into.messages = std::max(into.messages, from.messages);
}

}  // namespace

std::string key_of(Case which) {
  // So that a log which names its program matches one from a version which did not.
  if (const Value* like = which.find(resemblance.name); like != nullptr) {
    which.benchmark = to_string(*like) + "_perf";
    which = which.without(resemblance);
  }
  std::erase_if(which.axes, [whole = which](const auto& setting) {
    return default_of(whole, setting.first) == setting.second;
  });
  std::sort(which.axes.begin(), which.axes.end());
  return to_string(which);
}

Merger::Merger(Results first) : merged_(std::move(first)) {
  for (std::size_t id = 0; id < merged_.cases.size(); ++id)
    ids_.emplace(key_of(merged_.cases[id]), id);
}

// Returns the merged id of each case.
std::vector<std::size_t> Merger::adopt_cases(Results& more) {
  const std::size_t known = merged_.cases.size();
  std::vector<std::size_t> ids;
  for (Case& which : more.cases) {
    const auto [entry, is_new] = ids_.try_emplace(key_of(which), merged_.cases.size());
    if (is_new) merged_.cases.push_back(std::move(which));
    if (is_new && ids.size() < more.marks.size()) {
      merged_.marks.resize(merged_.cases.size());
      merged_.marks.back() = more.marks[ids.size()];
    }
    ids.push_back(entry->second);
  }
  for (const record::Section& section : more.sections) {
    for (const std::size_t id : section.cases) {
      if (ids[id] >= known) merged_.show_in_section(ids[id], section.title);
    }
  }
  return ids;
}

void Merger::adopt_launches(Results& more, std::size_t first_variant) {
  const std::size_t first_pairing =
      merged_.launches.empty() ? 0 : merged_.launches.back().round + 1;
  for (record::Rank& rank : more.ranks) {
    rank.launch += merged_.launches.size();
    merged_.ranks.push_back(std::move(rank));
  }
  for (record::Launch& launch : more.launches) {
    launch.id = merged_.launches.size();
    launch.setup += merged_.setups.size();
    launch.round += first_pairing;
    merged_.launches.push_back(std::move(launch));
  }
  for (record::Setup& setup : more.setups) {
    setup.id = merged_.setups.size();
    setup.variant += first_variant;
    merged_.setups.push_back(std::move(setup));
  }
}

void Merger::lend(const Counterparts::Loan& loan, std::size_t first_new_variant) {
  const auto from = ids_.find(key_of(loan.lender));
  const auto to = ids_.find(key_of(loan.borrower));
  if (from == ids_.end() || to == ids_.end()) return;
  for (std::size_t index = 0; index < merged_.variants.size(); ++index) {
    std::vector<Measurements>& cases = merged_.variants[index].cases;
    if ((index >= first_new_variant) == loan.is_from_newcomer)
      cases[to->second] = cases[from->second];
  }
}

void Merger::add_variants(Results more) {
  Counterparts::Outcome outcome;
  if (has_tables_apart(merged_) || has_tables_apart(more)) {
    Counterparts counterparts;
    counterparts.rename(merged_.cases, merged_.marks);
    outcome = counterparts.rename(more.cases, more.marks);
  }
  const std::size_t first_variant = merged_.variants.size();
  add(std::move(more), first_variant);
  for (const Counterparts::Loan& loan : outcome.loans) lend(loan, first_variant);
  if (!outcome.note.empty()) merged_.notes.push_back(outcome.note);
}

void Merger::add(Results more, std::size_t first_variant) {
  const std::vector<std::size_t> ids = adopt_cases(more);
  const std::size_t first_launch = merged_.launches.size();
  adopt_launches(more, first_variant);

  merged_.variants.resize(std::max(merged_.variants.size(), first_variant + more.variants.size()));
  for (Variant& variant : merged_.variants) variant.cases.resize(merged_.cases.size());
  for (std::size_t index = 0; index < more.variants.size(); ++index) {
    Variant& into = merged_.variants[first_variant + index];
    into.name = more.variants[index].name;
    into.label = more.variants[index].label;
    into.method = more.variants[index].method;
    into.is_from_other_tool = more.variants[index].is_from_other_tool;
    for (std::size_t id = 0; id < ids.size(); ++id) {
      absorb(into.cases[ids[id]], std::move(more.variants[index].cases[id]), first_launch);
    }
  }
  merged_.notes.insert(merged_.notes.end(), more.notes.begin(), more.notes.end());
  merged_.run->oversubscribe = merged_.run->oversubscribe || more.run->oversubscribe;
  merged_.run->may_stop_early = merged_.run->may_stop_early || more.run->may_stop_early;
  if (!more.is_complete()) merged_.end = more.end;
}

}  // namespace hopmark
