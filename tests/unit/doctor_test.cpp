#include <thread>

#include "base/machine.hpp"
#include "commands/doctor/checks.hpp"
#include "support.hpp"

namespace hopmark {
namespace {

Words topics_of(const std::vector<Concern>& concerns) {
  Words topics;
  for (const Concern& concern : concerns) topics.push_back(concern.topic);
  return topics;
}

TEST(Doctor, NamesAGovernorAndAQuota) {
  const TemporaryFile unique("");
  const std::filesystem::path sys = unique.path() + ".sys";
  const auto topics_with = [&](const std::string& governor, const std::string& quota) {
    for (const auto& [file, text] :
         {std::pair{"devices/system/cpu/cpu1/cpufreq/scaling_governor", governor},
          {"fs/cgroup/cpu.max", quota}}) {
      create_directories((sys / file).parent_path());
      std::ofstream(sys / file) << text << "\n";
    }
    return topics_of(check_settings(sys, {0, 1}));
  };
  EXPECT_THAT(topics_with("performance", "max 100000"), ElementsAre());
  EXPECT_THAT(topics_with("powersave", "150000 100000"), ElementsAre("governor", "quota"));
  remove_all(sys);
}

TEST(Doctor, NamesABusyCpu) {
  const int cpu = allowed_cpus().back();
  const std::jthread hog([cpu](const std::stop_token& stop) {
    confine_to({cpu});
    while (!stop.stop_requested()) {
    }
  });
  EXPECT_THAT(check_load({cpu}).value().what, HasSubstr("CPU " + std::to_string(cpu)));
}

TEST(Doctor, NamesACoarseClockAndAnUnboundRank) {
  Results results;
  results.launches.resize(1);
  results.ranks = {{0, 0, "n1", "", "0", 0}, {0, 1, "n2", "", "0", 0}};
  EXPECT_THAT(topics_of(check_launch(results)), ElementsAre());
  results.launches[0].clock_step_s = 4e-3;
  results.ranks[1].cpus = "0-63";
  EXPECT_THAT(topics_of(check_launch(results)), ElementsAre("clock", "binding"));
}

}  // namespace
}  // namespace hopmark
