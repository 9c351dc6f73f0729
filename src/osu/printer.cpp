#include "osu/printer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iostream>
#include <map>

#include "analysis/summary.hpp"
#include "report/output.hpp"

namespace hopmark::osu {
namespace {

const std::map<std::string, std::string> window_calls{{"dynamic", "create_dynamic"},
                                                      {"lock", "lock/unlock"},
                                                      {"lock_all", "lock_all/unlock_all"},
                                                      {"pscw", "post/start/complete/wait"}};

std::string window_call(const std::string& value) {
  return "MPI_Win_" + (window_calls.contains(value) ? window_calls.at(value) : value);
}

std::string cell(const std::string& text) { return fmt::format(" {:>17}", text); }
std::string cell(double figure) { return fmt::format(" {:17.2f}", figure); }

}  // namespace

void Printer::print_up_to(const Results& results, std::size_t end) {
  for (; printed_ < end; ++printed_) {
    const Case& which = results.cases[printed_];
    // Very large sizes get a smaller window, and so a table of their own.
    if (const std::string now = heading(which); now != heading_) std::cout << (heading_ = now);
    const Measurements& measurements = results.variants[0].cases[printed_];
    const std::optional<Status> status = status_of(measurements);
    if (status != Status::unsupported) std::cout << row(which, measurements) << std::flush;
    if (const auto& failure = measurements.failure) {
      print_note(fmt::format("{}: size {}: {}", to_string(failure->status), which.number("size"),
                             failure->detail));
    }
  }
}

std::string Printer::heading(const Case& which) const {
  std::string text =
      fmt::format("{}# OSU {} Test (hopmark {})\n", program_.prints_rate() ? "" : "\n",
                  program_.title, HOPMARK_VERSION);
  if (flags_.oversubscribe) text += "# Oversubscribed: ranks may share cores\n";
  if (program_.prints_rate() || which.number_or("depth", 64) != 64) {
    text += fmt::format("# [ pairs: {} ] [ window size: {} ]\n", which.number("pairs"),
                        which.number("depth"));
  }
  if (program_.is_collective()) text += fmt::format("# Ranks: {}\n", which.number("ranks"));
  if (which.find("window") != nullptr) {
    text += fmt::format("# Window creation: {}\n# Synchronization: {}\n",
                        window_call(which.choice("window")), window_call(which.choice("sync")));
  }
  text += fmt::format("# Datatype: {}.\n{:10}{}",
                      program_.benchmark == "coll.allreduce" ? "MPI_INT" : "MPI_BYTE", "# Size",
                      cell(program_.column));
  if (program_.prints_rate()) text += cell("Messages/s");
  if (flags_.counts.checks_each) text += cell("Validation");
  for (const double percentile : flags_.percentiles) {
    text += cell(fmt::format("P{} Tail {}", percentile,
                             program_.prints_bandwidth() ? "BW(MB/s)" : "Lat(us)"));
  }
  return text + '\n';
}

// A wrong row has no figures, and says "Fail" also without the column for it.
std::string Printer::row(const Case& which, const Measurements& measurements) const {
  const auto size = static_cast<double>(which.number("size"));
  const bool is_right = has_time(measurements);
  const auto figure = [&](double seconds) {
    if (!is_right) return cell(NAN);
    return cell(program_.prints_bandwidth() ? size / seconds / 1e6 : seconds * 1e6);
  };
  const double time_s = summarize(measurements).time_s.value_or(NAN);
  std::string text = fmt::format("{:<10}{}", which.number("size"), figure(time_s));
  if (program_.prints_rate()) text += cell(1 / time_s);
  if (flags_.counts.checks_each || !is_right) text += cell(is_right ? "Pass" : "Fail");
  for (const double percentile : flags_.percentiles) {
    const double quantile = program_.prints_bandwidth() ? 1 - percentile / 100 : percentile / 100;
    text += figure(quantile_of(measurements.tail, quantile));
  }
  return text + '\n';
}

}  // namespace hopmark::osu
