#include "commands/scan/agenda.hpp"

namespace hopmark {
namespace {

// An order is one argument of a command, which Linux limits to 128 KiB.
constexpr std::size_t most_pairs_in_a_step = 500;
constexpr std::size_t most_listed_pairs = 2500;

std::vector<ScanTask::Step> steps_of(const std::vector<HostPair>& pairs, bool is_alone) {
  std::vector<ScanTask::Step> steps;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if (index % most_pairs_in_a_step == 0) steps.push_back({{}, is_alone});
    steps.back().pairs.push_back(pairs[index]);
  }
  return steps;
}

}  // namespace

void Agenda::meet(std::size_t hosts, std::uint64_t seed) {
  end_pairing_ = std::min(end_pairing_, pairings_.emplace(hosts, seed).count());
  if (end_pairing_ > 1 || hosts % 2 == 0) return;
  // The host that sits out a single pairing must still be covered.
  std::size_t idle = hosts * (hosts - 1) / 2;
  for (const auto& [a, b] : pairings_->pairing(0)) idle -= a + b;
  add({pair_of(idle, (idle + 1) % hosts)}, false);
}

double Agenda::share_done() const {
  const std::size_t step = step_index_.value_or(0);
  const std::size_t pairing = task_.first_pairing + step - std::min(step, task_.listed.size());
  return static_cast<double>(pairing) / static_cast<double>(end_pairing_);
}

void Agenda::add(const std::vector<HostPair>& pairs, bool is_alone) {
  std::ranges::move(steps_of(pairs, is_alone), std::back_inserter(steps_));
}

void Agenda::put_first(const std::vector<HostPair>& pairs, bool is_alone) {
  std::ranges::move(steps_of(pairs, is_alone), std::inserter(steps_, steps_.begin()));
}

const ScanTask& Agenda::begin_launch(ScanTask task) {
  task_ = std::move(task);
  for (std::size_t weight = 0;
       !steps_.empty() && (weight += steps_.front().pairs.size() + 1) <= most_listed_pairs;
       steps_.pop_front()) {
    task_.listed.push_back(std::move(steps_.front()));
  }
  task_.first_pairing = next_pairing_;
  task_.end_pairing = steps_.empty() ? std::min(end_pairing_, pause_) : next_pairing_;
  step_index_.reset();
  step_ = {};
  turn_end_ = turn_size_ = 0;
  return task_;
}

void Agenda::begin_turn(std::size_t step, std::size_t first, std::size_t count) {
  // The records of these were torn on their way.
  add({open_.begin(), open_.end()}, step_.is_alone);
  if (step_index_ != step) step_ = pairings_.value().step(task_, step);
  step_index_ = step;
  turn_end_ = first + count;
  turn_size_ = count;
  open_.clear();
  for (std::size_t index = first; index < turn_end_; ++index) open_.insert(step_.pairs.at(index));
}

std::vector<HostPair> Agenda::end_launch(Ending ending, std::size_t coordinating_host) {
  const std::vector<HostPair> open(open_.begin(), open_.end());
  open_.clear();
  if (ending == Ending::finished) {
    next_pairing_ = std::min(task_.end_pairing, end_pairing_);
    add(open, step_.is_alone);
    return {};
  }

  const std::size_t begun = step_index_ ? *step_index_ + 1 : 0;
  const std::size_t listed_begun = std::min(begun, task_.listed.size());
  next_pairing_ += begun - listed_begun;
  steps_.insert(steps_.begin(), task_.listed.begin() + static_cast<std::ptrdiff_t>(listed_begun),
                task_.listed.end());
  put_first({step_.pairs.begin() + static_cast<std::ptrdiff_t>(turn_end_), step_.pairs.end()},
            step_.is_alone);
  return blame(open, ending, coordinating_host);
}

std::vector<HostPair> Agenda::blame(std::vector<HostPair> open, Ending ending,
                                    std::size_t coordinating_host) {
  const auto again = [&](auto first, auto last) { put_first({first, last}, step_.is_alone); };
  const auto own = std::ranges::find_if(open, [&](const HostPair& pair) {
    return pair.first == coordinating_host || pair.second == coordinating_host;
  });
  if (ending == Ending::hung && open.size() > 1 && own != open.end()) {
    // While the coordinator hangs, it reports no other pair.
    std::iter_swap(open.begin(), own);
    again(open.begin() + 1, open.end());
    again(open.begin(), open.begin() + 1);
    return {};
  }
  const bool recurs =
      std::ranges::all_of(open, [&](const HostPair& pair) { return doubted_.contains(pair); });
  // A hang stops only its own pair. A crash ends all ranks, and may be that of an idle one.
  if (ending == Ending::hung ? open.size() == 1 || recurs : turn_size_ == 1 && recurs) return open;
  doubted_.insert(open.begin(), open.end());
  const auto middle = open.begin() + (ending == Ending::hung ? 0 : std::ssize(open) / 2);
  again(middle, open.end());
  again(open.begin(), middle);
  return {};
}

}  // namespace hopmark
