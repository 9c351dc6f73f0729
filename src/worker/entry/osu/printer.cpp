#include "entry/osu/printer.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <iostream>
#include <map>

#include "catalog/memory.hpp"
#include "output/terminal.hpp"
#include "results/summary.hpp"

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

std::string datatype_line(const Case& which) {
  const std::string type = which.has(axis::datatype) ? which.choice(axis::datatype) : "char";
  return "# Datatype: MPI_" + boost::algorithm::to_upper_copy(type) + ".\n";
}

}  // namespace

std::string title_of(const Program& program) {
  return fmt::format("# OSU {} Test (hopmark {})\n", program.title, HOPMARK_VERSION);
}

void Printer::print_up_to(const Results& results, std::size_t end) {
  for (; printed_ < end; ++printed_) {
    const Case& which = results.cases[printed_];
    const Measurements& measurements = results.variants[0].cases[printed_];
    if (program_.prints_startup()) {
      print_startup(which, measurements);
      continue;
    }
    if (const auto& failure = measurements.failure) {
      print_note(fmt::format("{}: size {}: {}", to_string(failure->status),
                             which.number(axis::size), failure->detail));
    }
    // Very large sizes get a smaller window, and so a table of their own.
    if (const std::string now = preamble(which); now != preamble_) {
      std::cout << (preamble_ = now);
      header_.clear();
    }
    if (flags_.varies_window) continue;
    if (const std::string now = header(which); now != header_) std::cout << (header_ = now);
    if (status_of(measurements) != Status::unsupported) std::cout << row(which, measurements);
  }
  if (flags_.varies_window && end == results.cases.size()) print_by_window(results);
  std::cout.flush();
}

void Printer::print_startup(const Case& which, const Measurements& measurements) const {
  if (measurements.failure) {
    return print_note(to_string(measurements.failure->status) + ": " +
                      measurements.failure->detail);
  }
  const record::Visit& visit = visits_.at(printed_);
  const double most_ms = 1e3 * visit.times_s.front();
  std::cout << title_of(program_)
            << fmt::format("nprocs: {}, min: {:.0f} ms, max: {:.0f} ms, avg: {:.0f} ms\n",
                           which.number(axis::ranks), most_ms * visit.fastest_ratio.value(),
                           most_ms, most_ms * visit.mean_ratio.value());
}

void Printer::print_by_window(const Results& results) const {
  for (const record::Section& section : results.sections) {
    std::map<std::int64_t, std::map<std::int64_t, double>> times_s;  // by size, then by depth
    for (const std::size_t id : section.cases) {
      times_s[results.cases[id].number(axis::size)][results.cases[id].number(axis::depth)] =
          median_time_s(results.variants[0].cases[id]);
    }
    const auto print_table = [&](const auto& figure) {
      std::cout << "#      ";
      for (const auto& [depth, seconds] : times_s.begin()->second)
        std::cout << fmt::format("  {:10}", depth);
      for (const auto& [size, by_depth] : times_s) {
        std::cout << fmt::format("\n{:<7}", size);
        for (const auto& [depth, seconds] : by_depth)
          std::cout << fmt::format("  {:10.2f}", figure(static_cast<double>(size), seconds));
      }
      std::cout << '\n';
    };
    std::cout << "\n# Uni-directional Bandwidth (MB/sec)\n"
              << datatype_line(results.cases[section.cases.front()]);
    print_table([](double size, double seconds) { return size / seconds / 1e6; });
    if (!flags_.prints_rate) continue;
    std::cout << "\n# Message Rate Profile\n";
    print_table([](double /*size*/, double seconds) { return 1 / seconds; });
  }
}

std::string Printer::preamble(const Case& which) const {
  std::string text = (program_.has_pairs() ? "" : "\n") + title_of(program_);
  if (needs_gpu(which) || !flags_.accelerator.empty()) {
    text.insert(
        text.find_first_of(' ', text.find("MPI")),
        program_.is_collective() && flags_.accelerator == "managed" ? "-CUDA MANAGED" : "-CUDA");
    const std::map<std::string, std::string> places{
        {"host", "HOST (H)"}, {"cuda", "DEVICE (D)"}, {"managed", "MANAGED (M)"}};
    if (!program_.is_collective()) {
      text += fmt::format("# Send Buffer on {} and Receive Buffer on {}\n",
                          places.at(memory_of(which)), places.at(memory_of(which, true)));
    }
  }
  if (flags_.oversubscribe) text += "# Oversubscribed: ranks may share cores\n";
  if (which.has(axis::buffers("cold"))) text += "# Buffers: multiple\n";
  if (program_.has_pairs() || which.number_or(axis::depth, 64) != 64) {
    text +=
        fmt::format("# [ pairs: {} ] [ window size: {} ]\n", which.number(axis::pairs),
                    flags_.varies_window ? "varied" : std::to_string(which.number(axis::depth)));
  }
  if (which.has(axis::place("in_place"))) text += "# In place\n";
  if (program_.is_collective()) text += fmt::format("# Ranks: {}\n", which.number(axis::ranks));
  if (which.has(axis::window)) {
    text +=
        fmt::format("# Window creation: {}\n# Synchronization: {}\n",
                    window_call(which.choice(axis::window)), window_call(which.choice(axis::sync)));
  }
  return text;
}

std::string Printer::header(const Case& which) const {
  std::string text =
      fmt::format("{}{:10}{}", datatype_line(which), "# Size", cell(program_.column));
  if (program_.prints_overlap())
    text += cell("Compute(us)") + cell("Pure Comm.(us)") + cell("Overlap(%)");
  if (flags_.prints_rate) text += cell("Messages/s");
  if (flags_.prints_extremes)
    text += cell("Min Latency(us)") + cell("Max Latency(us)") + fmt::format("{:>12}", "Iterations");
  if (flags_.counts.checks_each) text += cell("Validation");
  for (const double percentile : flags_.percentiles) {
    text += cell(fmt::format("P{} Tail {}", percentile,
                             program_.prints_bandwidth() ? "BW(MB/s)" : "Lat(us)"));
  }
  return text + '\n';
}

// A wrong row has no figures, and says "Fail" also without the column for it.
std::string Printer::row(const Case& which, const Measurements& measurements) const {
  const auto size = static_cast<double>(which.number(axis::size));
  const bool is_right = has_time(measurements);
  const auto figure = [&](double seconds) {
    if (!is_right) return cell(NAN);
    return cell(program_.prints_bandwidth() ? size / seconds / 1e6 : seconds * 1e6);
  };
  const double time_s = summarize(measurements).time_s.value_or(NAN);
  const record::Visit& visit = visits_.contains(printed_) ? visits_.at(printed_) : record::Visit();
  std::string text =
      fmt::format("{:<10}{}", which.number(axis::size), figure(visit.overall_s.value_or(time_s)));
  if (program_.prints_overlap()) {
    text += figure(visit.compute_s.value_or(NAN)) + figure(time_s) +
            cell(is_right ? 100 * visit.overlap.value_or(NAN) : NAN);
  }
  if (flags_.prints_rate) text += cell(1 / time_s);
  if (flags_.prints_extremes) {
    text += figure(time_s * visit.fastest_ratio.value_or(1)) +
            figure(time_s * visit.slowest_ratio.value_or(1)) +
            fmt::format(" {:11}", visit.repetitions);
  }
  if (flags_.counts.checks_each || !is_right) text += cell(is_right ? "Pass" : "Fail");
  for (const double percentile : flags_.percentiles) {
    const double quantile = program_.prints_bandwidth() ? 1 - percentile / 100 : percentile / 100;
    text += figure(quantile_of(measurements.tail, quantile));
  }
  return text + '\n';
}

}  // namespace hopmark::osu
