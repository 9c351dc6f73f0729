#include "cli/launch_options.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace hopmark {
namespace {

Words parse_hosts(const std::string& list) {
  Words hosts = split(list, ',');
  std::erase(hosts, "");
  const auto is_odd = [](const std::string& host) {
    return host.starts_with('-') || join_command({host}) != host ||
           host.find(':') != std::string::npos;
  };
  if (hosts.empty() || std::any_of(hosts.begin(), hosts.end(), is_odd)) {
    throw UserError(
        fmt::format("--hosts: '{}' is not a list of host names. Write --hosts A,B.", list));
  }
  return hosts;
}

}  // namespace

void add_launch_options(CLI::App& app, LaunchOptions& launch) {
  app.add_option("--mpi", launch.library, "the library; default: that of the mpirun on PATH")
      ->type_name("NAME");
  app.add_option("-n", launch.ranks, "ranks (2)")
      ->type_name("N")
      ->check(number_between(2, 1e7, "2 ranks or more, since one rank cannot communicate"));
  CLI::Option* hosts =
      app.add_option_function<std::string>(
             "--hosts", [&launch](const std::string& list) { launch.hosts = parse_hosts(list); },
             "hosts, each with an equal block of the ranks")
          ->type_name("A,B");
  app.add_option("--launcher", launch.launcher, "the whole launch prefix, such as 'srun -N2 -n2'")
      ->type_name("COMMAND")
      ->excludes(hosts);
  app.add_option_function<Words>(
         "--env", [&launch](const Words& words) { launch.environment = parse_variables(words); },
         "set a variable in every rank")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

CLI::Option* add_threshold_option(CLI::App& app, double& threshold) {
  return app
      .add_option_function<double>(
          "--threshold", [&threshold](double percent) { threshold = percent / 100; },
          fmt::format("the smallest change that matters ({:g})", 100 * threshold))
      ->type_name("PERCENT")
      ->check(number_between(0, 1e6, "a percentage of 0 or more, without the % sign"));
}

}  // namespace hopmark
