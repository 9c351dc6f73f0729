#include "commands/scan/hosts.hpp"

#include <algorithm>

namespace hopmark {

Setup ScanHosts::leave_out(HostStartFailure failure, const Setup& setup, LaunchOptions launch,
                           bool oversubscribe) {
  launch.hosts = setup.hosts;
  std::erase(launch.hosts, failure.host);
  absent_.push_back(std::move(failure));
  return make_setup(setup.worker, launch, oversubscribe, 0);
}

Words ScanHosts::names() const {
  Words names;
  for (const Endpoint& endpoint : endpoints_) names.push_back(endpoint.name);
  for (const HostStartFailure& each : absent_) names.push_back(each.host);
  return names;
}

std::size_t ScanHosts::number_of_rank(int rank) const {
  return static_cast<std::size_t>(std::ranges::find(endpoints_, rank, &Endpoint::rank) -
                                  endpoints_.begin());
}

std::vector<record::Link> ScanHosts::failed_links(const Setup& setup) const {
  // By the name that the user gave it.
  const auto number_of = [&](const std::string& host) {
    const auto absent = std::ranges::find(absent_, host, &HostStartFailure::host);
    if (absent != absent_.end())
      return present() + static_cast<std::size_t>(absent - absent_.begin());
    return number_of_rank(
        static_cast<int>(std::ranges::find(setup.hosts, host) - setup.hosts.begin()));
  };
  std::vector<record::Link> links;
  for (const HostStartFailure& each : absent_) {
    for (const std::string& other : each.others) {
      links.push_back({.a = number_of(other),
                       .b = number_of(each.host),
                       .status = each.outcome.status(),
                       .detail = "the library does not start on both: " + each.outcome.detail});
    }
  }
  return links;
}

}  // namespace hopmark
