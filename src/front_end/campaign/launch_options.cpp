#include "campaign/launch_options.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/error.hpp"
#include "launch/hosts.hpp"

namespace hopmark {

void add_launch_options(CLI::App& app, LaunchOptions& launch) {
  const auto take_hosts = [&launch](const HostList& list) {
    launch.hosts = list.hosts;
    launch.host_notes = list.notes;
  };
  app.add_option("--mpi", launch.library, "the library; default: that of the mpirun on PATH")
      ->type_name("NAME");
  app.add_option("-n", launch.ranks, "ranks (2)")
      ->type_name("N")
      ->check([](const std::string& text) -> std::string {
        if (text.find_first_of(",:") == std::string::npos) return "";
        return fmt::format(
            "it takes one number. To sweep the ranks of collectives, start the most with -n, and "
            "add --set ranks={}.",
            text);
      })
      ->check(number_between(2, 1e7, "2 ranks or more, since one rank cannot communicate"));
  CLI::Option* hosts =
      app.add_option_function<std::string>(
             "--hosts",
             [take_hosts](const std::string& list) { take_hosts(parse_host_list(list)); },
             "hosts, also as in node[01-08], each with a block of the\nranks; default: those of "
             "the Slurm allocation")
          ->type_name("A,B");
  CLI::Option* hostfile = app.add_option_function<std::string>(
                                 "--hostfile",
                                 [&launch, take_hosts](const std::string& path) {
                                   take_hosts(read_host_file(path));
                                   launch.host_file = path;
                                 },
                                 "the same from a file, with one on each line")
                              ->type_name("FILE")
                              ->excludes(hosts);
  CLI::Option* per_host = app.add_option("--ranks-per-host", launch.ranks_per_host,
                                         "fill each host with N ranks; without -n, use all hosts")
                              ->type_name("N")
                              ->check(number_between(1, 1e4, "a number of ranks from 1 to 10000"));
  CLI::Option* platform =
      app.add_option("--platform", launch.platform, "for --mpi simgrid: the cluster to simulate")
          ->type_name("FILE")
          ->check(CLI::ExistingFile.description(""));
  app.add_option("--launcher", launch.launcher, "the whole launch prefix, such as 'srun -N2 -n2'")
      ->type_name("COMMAND")
      ->excludes(hosts, hostfile, per_host, platform);
  app.add_option_function<Words>(
         "--env", [&launch](const Words& words) { launch.environment = parse_variables(words); },
         "set a variable in every rank")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

void add_memory_options(CLI::App& app, Request& request, const Words& axes) {
  const auto take = [&request, axes](const std::string& setting) {
    const Words sides = split(lower_case(setting), '=');
    const auto is_twin = [&](const std::string& other) {
      return other.starts_with(sides[0] + "=");
    };
    if (sides.size() != 2 || std::ranges::count(axes, sides[0]) == 0 ||
        !axis::memory.offers(sides[1]) || std::ranges::any_of(request.settings, is_twin)) {
      throw UserError(fmt::format("'{}' cannot be set here. Set {} once, to one of: {}.", setting,
                                  join(axes, " or "),
                                  join(split_at_blanks(axis::memory.values), ", ")));
    }
    request.settings.push_back(join(sides, "="));
  };
  app.add_option_function<std::string>(
         "--memory", [take](const std::string& kind) { take("memory=" + kind); },
         "where the messages lie: host, cuda, managed or pinned")
      ->type_name("KIND");
  app.add_option_function<Words>(
         "--set", [take](const Words& settings) { std::ranges::for_each(settings, take); },
         "the same as for 'run', for " + join(axes, " and "))
      ->type_name("AXIS=KIND")
      ->allow_extra_args(false);
}

CLI::Option* add_schedule_option(CLI::App& app, std::optional<bool>& takes_turns) {
  return app
      .add_option_function<std::string>(
          "--schedule", [&takes_turns](const std::string& word) { takes_turns = word == "turns"; },
          "variants stay alive and take turns, or are launched one\n"
          "after the other; default: turns, where they can")
      ->type_name("turns|launches")
      ->transform(CLI::IsMember({"turns", "launches"}, CLI::ignore_case).description(""));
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
