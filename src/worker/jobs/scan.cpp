#include "jobs/scan.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "jobs/gpu.hpp"
#include "jobs/link_test.hpp"
#include "jobs/placement.hpp"
#include "protocol/json.hpp"
#include "ranks/cpu_assignment.hpp"

namespace hopmark {
namespace {

constexpr int no_cpu = -1;

// What a rank is to do next.
struct PairTask {
  int peer;
  bool leads;
  int cpu;
  std::size_t number;  // makes each measurement's data its own
};

class Participant {
 public:
  Participant(Library& library, Memories& memories, const Job& job, const ScanTask& task)
      : library_(library),
        memories_(memories),
        context_(context_of(library, job.oversubscribe)),
        task_(task),
        pattern_(Pattern(job.seed).derive(job.launch)),
        cpus_(context_.is_simulated ? std::vector{0} : placement_order(allowed_cpus(), true)) {}

  [[nodiscard]] const RankContext& context() const { return context_; }

  [[nodiscard]] std::string greeting() const {
    constexpr std::ptrdiff_t most_cpus = 512;
    const std::vector best(cpus_.begin(), cpus_.begin() + std::min(most_cpus, std::ssize(cpus_)));
    return dump({describe_rank(library_, memories_), context_.machine, best,
                 why_unusable(task_.memory, library_, memories_)});
  }

  record::Link perform(const PairTask& task) {
    const bool moves = task.cpu != no_cpu && !context_.is_simulated;
    if (moves) confine_to({task.cpu});
    record::Link link = test_link(library_, *library_.control().pair_with(task.peer, task.leads),
                                  context_, memories_.of(task_.memory), task_.memory, task_.size,
                                  pattern_.derive(task.number));
    if (moves) confine_to(cpus_);
    return link;
  }

  // Until the coordinator sends an empty message.
  void serve(int coordinator) {
    ControlChannel& control = library_.control();
    control.send(coordinator, greeting());
    for (std::string text; !(text = control.receive().text).empty();) {
      const Json words = Json::parse(text);
      const record::Link link = perform({words.at(0), words.at(1), words.at(2), words.at(3)});
      control.send(coordinator, dump({link.latency_s.value_or(0), link.bytes_per_s.value_or(0),
                                      link.detail.value_or("")}));
    }
  }

 private:
  Library& library_;
  Memories& memories_;
  RankContext context_;
  const ScanTask& task_;
  Pattern pattern_;
  std::vector<int> cpus_;
};

class Coordinator {
 public:
  Coordinator(Library& library, Participant& self, const Job& job, const ScanTask& task,
              const RecordSink& sink)
      : library_(library),
        control_(library.control()),
        self_(self),
        job_(job),
        task_(task),
        sink_(sink) {}

  void run() {
    gather_ranks();
    const Pairings pairings(endpoints_.size(), job_.seed);
    for (std::size_t index = 0; index < pairings.steps_in(task_); ++index) {
      const ScanTask::Step step = pairings.step(task_, index);
      for (std::size_t first = 0; first < step.pairs.size();) {
        const std::vector<ActivePair> turn = turn_from(step, first);
        sink_(record::Working{index, first, turn.size()});
        hold(turn, step.is_alone);
        first += turn.size();
      }
    }
  }

  void dismiss() {
    for (int rank = 0; rank < library_.world().size(); ++rank) {
      if (rank != task_.coordinator) control_.send(rank, "");
    }
  }

 private:
  struct RankCpus {
    std::uint64_t machine;
    std::vector<int> cpus;  // the best first
  };
  // One pair at work.
  struct ActivePair {
    HostPair pair;
    std::array<int, 2> ranks;
    std::array<int, 2> cpus;
  };

  void gather_ranks() {
    sink_(record::Working{});
    std::vector<record::Rank> ranks(static_cast<std::size_t>(library_.world().size()));
    offers_.resize(ranks.size());
    std::string lack;
    for (std::size_t heard = 0; heard < ranks.size(); ++heard) {
      const ControlChannel::ControlMessage message =
          heard == 0 ? ControlChannel::ControlMessage{task_.coordinator, self_.greeting()}
                     : control_.receive();
      const Json words = Json::parse(message.text);
      const auto place = static_cast<std::size_t>(message.sender);
      ranks[place] = rank_described(words.at(0), message.sender);
      ranks[place].launch = job_.launch;
      offers_[place] = {words.at(1), words.at(2)};
      if (lack.empty()) lack = words.at(3);
    }
    if (!lack.empty()) throw UserError("unsupported: " + lack + ".");
    sink_(describe_launch(library_, self_.context(), job_, library_.world().size()));
    std::map<std::uint64_t, int> ranks_on;
    for (const RankCpus& offer : offers_) ++ranks_on[offer.machine];
    for (std::size_t place = 0; place < ranks.size(); ++place) {
      // A rank with a machine to itself gets the same core in every turn.
      if (ranks_on[offers_[place].machine] == 1)
        ranks[place].cpus = std::to_string(offers_[place].cpus.front());
      sink_(ranks[place]);
    }
    endpoints_ = endpoints_of(ranks);
  }

  // As many of the step's pairs as may run at once. Hosts may be containers on one machine, so
  // that takes a core for each rank.
  [[nodiscard]] std::vector<ActivePair> turn_from(const ScanTask::Step& step,
                                                  std::size_t first) const {
    const std::size_t most = step.is_alone ? 1 : task_.at_once;
    std::vector<ActivePair> turn;
    std::set<std::pair<std::uint64_t, int>> taken;
    const auto take_cpu = [&](int rank) {
      const RankCpus& offer = offers_[static_cast<std::size_t>(rank)];
      const auto free = std::ranges::find_if(
          offer.cpus, [&](int cpu) { return taken.emplace(offer.machine, cpu).second; });
      return free == offer.cpus.end() ? no_cpu : *free;
    };
    for (std::size_t index = first; index < step.pairs.size() && (most == 0 || turn.size() < most);
         ++index) {
      const HostPair pair = step.pairs[index];
      const std::array ranks{endpoints_.at(pair.first).rank, endpoints_.at(pair.second).rank};
      const ActivePair active{pair, ranks, {take_cpu(ranks[0]), take_cpu(ranks[1])}};
      const bool lacks_core = active.cpus[0] == no_cpu || active.cpus[1] == no_cpu;
      if (lacks_core && !turn.empty() && !(job_.oversubscribe && most > 0)) break;
      if (lacks_core && !job_.oversubscribe) {
        throw UserError(fmt::format(
            "{} and {} are confined to the same core of one machine, so their times would include "
            "waiting for it. Leave the ranks unbound, or allow it with --oversubscribe.",
            endpoints_[pair.first].name, endpoints_[pair.second].name));
      }
      turn.push_back(active);
    }
    return turn;
  }

  // Reports each pair as soon as both of its ranks have, so that one that hangs stands out.
  void hold(const std::vector<ActivePair>& turn, bool is_alone) {
    std::map<int, std::size_t> pair_of_rank;
    std::optional<PairTask> own;
    for (std::size_t index = 0; index < turn.size(); ++index, ++measured_) {
      for (const std::size_t side : {0U, 1U}) {
        const int rank = turn[index].ranks.at(side);
        const PairTask task{turn[index].ranks.at(1 - side), side == 0, turn[index].cpus.at(side),
                            measured_};
        pair_of_rank[rank] = index;
        if (rank == task_.coordinator) own = task;
        if (rank != task_.coordinator)
          control_.send(rank, dump({task.peer, task.leads, task.cpu, task.number}));
      }
    }

    std::map<std::size_t, record::Link> halves;
    const auto take = [&](int rank, const record::Link& found) {
      const ActivePair& active = turn[pair_of_rank.at(rank)];
      const auto [entry, is_first] = halves.try_emplace(pair_of_rank[rank], found);
      if (is_first) return;
      record::Link& link = entry->second;
      if (!link.status && (found.status || rank == active.ranks[0])) link = found;
      link.a = active.pair.first;
      link.b = active.pair.second;
      if (is_alone) link.alone = true;
      sink_(link);
    };
    if (own) take(task_.coordinator, self_.perform(*own));
    for (std::size_t heard = own ? 1 : 0; heard < pair_of_rank.size(); ++heard) {
      const ControlChannel::ControlMessage message = control_.receive();
      const Json words = Json::parse(message.text);
      const std::string detail = words.at(2);
      take(message.sender,
           detail.empty() ? record::Link{0, 0, words.at(0).get<double>(), words.at(1).get<double>()}
                          : record::Link{.status = Status::wrong, .detail = detail});
    }
  }

  Library& library_;
  ControlChannel& control_;
  Participant& self_;
  const Job& job_;
  const ScanTask& task_;
  const RecordSink& sink_;
  std::vector<RankCpus> offers_;  // by rank
  std::vector<Endpoint> endpoints_;
  std::size_t measured_ = 0;
};

}  // namespace

void run_scan(Library& library, Memories& memories, const Job& job, const ScanTask& task,
              const RecordSink& sink) {
  Participant self(library, memories, job, task);
  if (library.world().rank() != task.coordinator) return self.serve(task.coordinator);

  Coordinator coordinator(library, self, job, task, sink);
  try {
    coordinator.run();
  } catch (const UserError& error) {
    sink(record::Refusal{error.what()});
  }
  coordinator.dismiss();
}

}  // namespace hopmark
