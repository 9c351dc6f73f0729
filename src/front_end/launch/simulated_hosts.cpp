#include "launch/simulated_hosts.hpp"

#include <algorithm>
#include <map>

#include "launch/child.hpp"
#include "protocol/job.hpp"

namespace hopmark {

// A platform may be a program, so only SimGrid can tell.
Words hosts_of_platform(const Setup& setup, const std::string& platform) {
  static std::map<std::string, Words> known;
  const auto [entry, is_new] = known.try_emplace(platform);
  Words& hosts = entry->second;
  if (!is_new) return hosts;
  constexpr double listing_patience_s = 120;
  const Words command{
      setup.worker.launcher,    "-platform", platform, "-np", "1", "-quiet", setup.worker.program,
      std::string(hosts_option)};
  const Reply reply = run_briefly({command}, setup.environment, listing_patience_s).front();
  for (const std::string& line : reply.lines) {
    if (line.starts_with(hosts_option)) hosts.push_back(line.substr(hosts_option.size() + 1));
  }
  std::ranges::sort(hosts, is_before_by_number);
  return hosts;
}

}  // namespace hopmark
