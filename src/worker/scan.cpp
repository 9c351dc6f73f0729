#include "worker/scan.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/machine.hpp"
#include "engine/link_test.hpp"
#include "worker/placement.hpp"

namespace hopmark {
namespace {

constexpr int no_cpu = -1;

// What a rank is to do next.
struct Errand {
  int peer;
  bool leads;
  int cpu;
  std::size_t number;  // makes each measurement's data its own
};

class Participant {
 public:
  Participant(Library& library, const Assignment& assignment, std::int64_t size)
      : library_(library),
        station_(station_of(library, assignment.oversubscribe)),
        size_(size),
        pattern_(Pattern(assignment.seed).derive(assignment.launch)),
        cpus_(station_.is_simulated ? std::vector{0} : cores_first(allowed_cpus())) {}

  [[nodiscard]] const Station& station() const { return station_; }

  [[nodiscard]] std::string greeting() const {
    const record::Rank here = whereabouts(library_);
    constexpr std::ptrdiff_t most_cpus = 512;
    const std::vector best(cpus_.begin(), cpus_.begin() + std::min(most_cpus, std::ssize(cpus_)));
    return dump({here.host, here.cpu, here.cpus, here.numa_node, station_.machine, best});
  }

  record::Link perform(const Errand& errand) {
    const bool moves = errand.cpu != no_cpu && !station_.is_simulated;
    if (moves) confine_to({errand.cpu});
    record::Link link = test_link(library_, *library_.post().pair_with(errand.peer, errand.leads),
                                  station_, memory_, size_, pattern_.derive(errand.number));
    if (moves) confine_to(cpus_);
    return link;
  }

  // Until the coordinator sends an empty letter.
  void serve(int coordinator) {
    Post& post = library_.post();
    post.send(coordinator, greeting());
    for (std::string text; !(text = post.receive().text).empty();) {
      const Json words = Json::parse(text);
      const record::Link link = perform({words.at(0), words.at(1), words.at(2), words.at(3)});
      post.send(coordinator, dump({link.latency_s.value_or(0), link.bytes_per_s.value_or(0),
                                   link.detail.value_or("")}));
    }
  }

 private:
  Library& library_;
  Station station_;
  std::int64_t size_;
  Pattern pattern_;
  std::vector<int> cpus_;
  HostMemory memory_;
};

class Coordinator {
 public:
  Coordinator(Library& library, Participant& self, const Assignment& assignment,
              const ScanOrder& order, const RecordSink& sink)
      : library_(library),
        post_(library.post()),
        self_(self),
        assignment_(assignment),
        order_(order),
        sink_(sink) {}

  void run() {
    call_roll();
    const Tournament tournament(endpoints_.size(), assignment_.seed);
    for (std::size_t index = 0; index < tournament.steps_in(order_); ++index) {
      const ScanOrder::Step step = tournament.step(order_, index);
      for (std::size_t first = 0; first < step.pairs.size();) {
        const std::vector<Bout> turn = turn_from(step, first);
        sink_(record::Working{index, first, turn.size()});
        hold(turn, step.is_alone);
        first += turn.size();
      }
    }
  }

  void dismiss() {
    for (int rank = 0; rank < library_.world().size(); ++rank) {
      if (rank != order_.coordinator) post_.send(rank, "");
    }
  }

 private:
  struct Seat {
    std::uint64_t machine;
    std::vector<int> cpus;  // the best first
  };
  // One pair at work.
  struct Bout {
    HostPair pair;
    std::array<int, 2> ranks;
    std::array<int, 2> cpus;
  };

  void call_roll() {
    sink_(record::Working{});
    std::vector<record::Rank> ranks(static_cast<std::size_t>(library_.world().size()));
    seats_.resize(ranks.size());
    for (std::size_t heard = 0; heard < ranks.size(); ++heard) {
      const Post::Letter letter =
          heard == 0 ? Post::Letter{order_.coordinator, self_.greeting()} : post_.receive();
      const Json words = Json::parse(letter.text);
      const auto place = static_cast<std::size_t>(letter.sender);
      ranks[place] = {assignment_.launch, letter.sender, words.at(0),
                      words.at(1),        words.at(2),   words.at(3)};
      seats_[place] = {words.at(4), words.at(5)};
    }
    sink_(describe_launch(library_, self_.station(), assignment_, library_.world().size()));
    std::map<std::uint64_t, int> ranks_on;
    for (const Seat& seat : seats_) ++ranks_on[seat.machine];
    for (std::size_t place = 0; place < ranks.size(); ++place) {
      // A rank with a machine to itself gets the same core in every turn.
      if (ranks_on[seats_[place].machine] == 1)
        ranks[place].cpus = std::to_string(seats_[place].cpus.front());
      sink_(ranks[place]);
    }
    endpoints_ = endpoints_of(ranks);
  }

  // As many of the step's pairs as may run at once. Hosts may be containers on one machine, so
  // that takes a core for each rank.
  [[nodiscard]] std::vector<Bout> turn_from(const ScanOrder::Step& step, std::size_t first) const {
    const std::size_t most = step.is_alone ? 1 : order_.at_once;
    std::vector<Bout> turn;
    std::set<std::pair<std::uint64_t, int>> taken;
    const auto take_cpu = [&](int rank) {
      const Seat& seat = seats_[static_cast<std::size_t>(rank)];
      const auto free = std::ranges::find_if(
          seat.cpus, [&](int cpu) { return taken.emplace(seat.machine, cpu).second; });
      return free == seat.cpus.end() ? no_cpu : *free;
    };
    for (std::size_t index = first; index < step.pairs.size() && (most == 0 || turn.size() < most);
         ++index) {
      const HostPair pair = step.pairs[index];
      const std::array ranks{endpoints_.at(pair.first).rank, endpoints_.at(pair.second).rank};
      const Bout bout{pair, ranks, {take_cpu(ranks[0]), take_cpu(ranks[1])}};
      const bool lacks_core = bout.cpus[0] == no_cpu || bout.cpus[1] == no_cpu;
      if (lacks_core && !turn.empty() && !(assignment_.oversubscribe && most > 0)) break;
      if (lacks_core && !assignment_.oversubscribe) {
        throw UserError(
            fmt::format("{} and {} are confined to the same core of one machine, so their times "
                        "would be the scheduler's. "
                        "Leave the ranks unbound, or allow it with --oversubscribe.",
                        endpoints_[pair.first].name, endpoints_[pair.second].name));
      }
      turn.push_back(bout);
    }
    return turn;
  }

  // Reports each pair as soon as both of its ranks have, so that one that hangs stands out.
  void hold(const std::vector<Bout>& turn, bool is_alone) {
    std::map<int, std::size_t> bout_of;
    std::optional<Errand> own;
    for (std::size_t index = 0; index < turn.size(); ++index, ++measured_) {
      for (const std::size_t side : {0U, 1U}) {
        const int rank = turn[index].ranks.at(side);
        const Errand errand{turn[index].ranks.at(1 - side), side == 0, turn[index].cpus.at(side),
                            measured_};
        bout_of[rank] = index;
        if (rank == order_.coordinator) own = errand;
        if (rank != order_.coordinator)
          post_.send(rank, dump({errand.peer, errand.leads, errand.cpu, errand.number}));
      }
    }

    std::map<std::size_t, record::Link> halves;
    const auto take = [&](int rank, const record::Link& found) {
      const Bout& bout = turn[bout_of.at(rank)];
      const auto [entry, is_first] = halves.try_emplace(bout_of[rank], found);
      if (is_first) return;
      record::Link& link = entry->second;
      if (!link.status && (found.status || rank == bout.ranks[0])) link = found;
      link.a = bout.pair.first;
      link.b = bout.pair.second;
      if (is_alone) link.alone = true;
      sink_(link);
    };
    if (own) take(order_.coordinator, self_.perform(*own));
    for (std::size_t heard = own ? 1 : 0; heard < bout_of.size(); ++heard) {
      const Post::Letter letter = post_.receive();
      const Json words = Json::parse(letter.text);
      const std::string detail = words.at(2);
      take(letter.sender,
           detail.empty() ? record::Link{0, 0, words.at(0).get<double>(), words.at(1).get<double>()}
                          : record::Link{.status = Status::wrong, .detail = detail});
    }
  }

  Library& library_;
  Post& post_;
  Participant& self_;
  const Assignment& assignment_;
  const ScanOrder& order_;
  const RecordSink& sink_;
  std::vector<Seat> seats_;  // by rank
  std::vector<Endpoint> endpoints_;
  std::size_t measured_ = 0;
};

}  // namespace

void run_scan(Library& library, const Assignment& assignment, const ScanOrder& order,
              const RecordSink& sink) {
  require_company(library.world());
  Participant self(library, assignment, order.size);
  if (library.world().rank() != order.coordinator) return self.serve(order.coordinator);

  Coordinator coordinator(library, self, assignment, order, sink);
  try {
    coordinator.run();
  } catch (const UserError& error) {
    sink(record::Refusal{error.what()});
  }
  coordinator.dismiss();
}

}  // namespace hopmark
