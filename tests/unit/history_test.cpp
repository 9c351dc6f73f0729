#include <random>

#include "commands/history/events.hpp"
#include "commands/history/words.hpp"
#include "support.hpp"

namespace hopmark::history {

namespace {

struct Noise {
  double spread = 0.03;
  double correlation = 0;  // of neighbouring runs
  double flips = 0;        // the chance in each launch that the machine moves the ranks
};

using Truth = std::function<double(std::size_t run, std::size_t id)>;

void add_launch(Point& point, double truth, double noise, bool is_far) {
  if (point.status != Status::ok) return;
  const double log = noise + (is_far ? 0.8 / (1 + point.case_id / 4.0) : 0);
  point.launches.push_back(
      {static_cast<float>(1e-6 * truth * std::exp(log)), is_far ? 210e-9F : 70e-9F});
}

std::deque<System> simulate(std::size_t runs, const Noise& noise, unsigned seed,
                            const Truth& truth) {
  constexpr std::size_t cases = 20;
  std::mt19937 random(seed);
  std::normal_distribution normal;
  Archive archive({}, false, Pooling::repeats);
  for (std::size_t id = 0; id < cases; ++id)
    archive.cases.push_back({"p2p.pingpong", {{"size", std::int64_t{1} << id}}});
  std::vector<double> wander(cases);
  for (double& value : wander) value = normal(random);
  bool is_far = false;
  for (std::size_t index = 0; index < runs; ++index) {
    Run& run = archive.runs.emplace_back(Run{"n" + std::to_string(index), "", ""});
    for (std::uint32_t id = 0; id < cases; ++id) {
      wander[id] = noise.correlation * wander[id] +
                   std::sqrt(1 - std::pow(noise.correlation, 2)) * normal(random);
      run.points.push_back({id, std::isnan(truth(index, id)) ? Status::wrong : Status::ok, 0, {}});
    }
    for (int launch = 0; launch < 3; ++launch) {
      is_far = is_far != std::bernoulli_distribution(noise.flips)(random);
      for (Point& point : run.points) {
        add_launch(point, truth(index, point.case_id),
                   noise.spread * (wander[point.case_id] + normal(random) / 3), is_far);
      }
    }
  }
  return systems_of(archive);
}

std::vector<Event> events_in(const std::deque<System>& systems) {
  std::vector<Event> events = find_events(systems.front(), 0.05, usual_risk);
  std::erase_if(events, [](const Event& event) { return event.kind == Kind::move; });
  return events;
}

TEST(Histories, NoiseAloneRarelyMakesAnEvent) {
  for (const Noise& noise :
       {Noise{}, Noise{0.06, 0.5}, Noise{0.04, 0, 0.02}, Noise{0.05, 0.5, 0.05}}) {
    int alarms = 0;
    for (unsigned seed = 0; seed < 100; ++seed) {
      const auto systems = simulate(30, noise, seed, [](auto, auto) { return 1.0; });
      alarms += std::ranges::any_of(
                    events_in(systems),
                    [](const Event& event) { return event.kind != Kind::bad_run || event.lasts(); })
                    ? 1
                    : 0;
    }
    EXPECT_LE(alarms, 5) << noise.correlation << ' ' << noise.flips;
  }
}

TEST(Histories, AStepOfAFifthIsPlacedAtItsSizeAlone) {
  int found = 0;
  int covered = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const auto systems = simulate(20, {0.03, 0, 0.02}, seed,
                                  [](auto run, auto id) { return run >= 10 && id == 8 ? 1.2 : 1; });
    const std::vector<Event> events = events_in(systems);
    if (events.size() != 1 || events[0].kind != Kind::step || events[0].changes.size() != 1)
      continue;
    const Change& change = events[0].changes[0];
    found += change.id == 8 && change.first >= 9 && change.first <= 11 && change.lasts ? 1 : 0;
    covered += change.interval.low < 1.2 && change.interval.high > 1.2 ? 1 : 0;
  }
  EXPECT_GE(found, 90);
  EXPECT_GE(covered, 85);
}

TEST(Histories, AStepIsFoundUnderTheSwingsOfTheWholeMachine) {
  const auto systems = simulate(20, {0.01}, 1, [](auto run, auto id) {
    return (1 + 0.1 * std::sin(1.3 * static_cast<double>(run))) * (run >= 10 && id == 8 ? 1.15 : 1);
  });
  const std::vector<Event> events = events_in(systems);
  ASSERT_EQ(events.size(), 1);
  ASSERT_EQ(events[0].changes.size(), 1);
  EXPECT_EQ(events[0].changes[0].id, 8);
  EXPECT_EQ(events[0].first, 10);
}

Words story_of(const Truth& truth, std::size_t runs = 30) {
  const auto systems = simulate(runs, {0.01}, 1, truth);
  Words story;
  for (const Event& event : events_in(systems)) {
    const std::string text = text_of(event);
    story.push_back(text.substr(0, text.find_first_of("0123456789", text.find(": "))) + "/" +
                    std::to_string(event.changes.size()) + " " + state_of(event));
  }
  return story;
}

TEST(Histories, EachKindOfChangeIsNamedAndOnlySomeLast) {
  EXPECT_THAT(story_of([](auto run, auto id) { return run >= 6 && id < 3 ? 3.0 : 1; }, 10),
              ElementsAre("n6: up to /3 lasts"));
  EXPECT_THAT(story_of([](auto run, auto) { return run >= 10 && run < 20 ? 2.0 : 1; }),
              ElementsAre("n10: up to /20 over", "n20: up to /20 "));
  EXPECT_THAT(story_of([](auto run, auto id) {
                return id > 0 || run < 10 ? 1 : 3 - static_cast<double>(run >= 20);
              }),
              ElementsAre("n10: /1 lasts", "n20: /1 "));
  EXPECT_THAT(story_of([](auto run, auto id) { return id == 0 ? std::pow(1.015, run) : 1; }),
              ElementsAre("n0 to n29: a slow drift, /1 lasts"));
  EXPECT_THAT(story_of([](auto run, auto) { return run == 12 ? 2.0 : 1; }),
              ElementsAre("n12: a single bad run, up to /20 over"));
  EXPECT_THAT(story_of([](auto run, auto) { return run == 29 ? 2.0 : 1; }),
              ElementsAre("n29: a single bad run, up to /20 lasts"));
  EXPECT_THAT(story_of([](auto run, auto id) { return run >= 28 && id == 4 ? NAN : 1; }),
              ElementsAre("n28: began to fail (wrong): p/1 lasts"));
  EXPECT_THAT(story_of([](auto run, auto id) { return run >= 15 && id < 14 ? 2.0 : 1; }),
              ElementsAre("n15: up to /14 lasts"));
  EXPECT_THAT(story_of([](auto run, auto) { return run >= 15 ? 1.03 : 1; }), ElementsAre());
}

std::size_t systems_among(const std::string& settings) {
  Archive archive({}, false, Pooling::repeats);
  for (const char setting : settings) {
    archive.runs.push_back(
        {.name = "", .path = "", .started = "", .traits = {{"variables", {setting}}}});
  }
  return systems_of(archive).size();
}

TEST(Histories, SettingsThatTakeTurnsAreSystemsAndThoseThatFollowAreChanges) {
  EXPECT_EQ(systems_among("ababababab"), 2);
  EXPECT_EQ(systems_among("abcabcabcabc"), 3);
  EXPECT_EQ(systems_among("aaaaabbbbb"), 1);
  EXPECT_EQ(systems_among("aaaabbbbaaaabbbb"), 1);
  EXPECT_EQ(systems_among("abcdefghij"), 1);
}

}  // namespace

}  // namespace hopmark::history
