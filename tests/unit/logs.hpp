#pragma once

#include <fmt/format.h>

#include <map>
#include <sstream>

#include "output/results.hpp"
#include "store/reader.hpp"
#include "support.hpp"

// Logs of other tools, and what hopmark makes of them.
namespace hopmark {

inline Results imported(const std::string& text, Pooling pooling = Pooling::repeats) {
  return read_results(TemporaryFile(text).path(), pooling);
}

inline Results imported_folder(const std::map<std::string, std::string>& logs,
                               Pooling pooling = Pooling::repeats) {
  const TemporaryFile unique("");
  const std::filesystem::path folder = unique.path() + ".d";
  std::filesystem::create_directory(folder);
  for (const auto& [name, text] : logs) std::ofstream(folder / name) << text;
  Results results = read_results(folder, pooling);
  std::filesystem::remove_all(folder);
  return results;
}

inline Json rows_of(const Results& results) {
  std::ostringstream out;
  print_results(Terminal(out, false), Format::json, results);
  return Json::parse(out.str())["results"];
}

inline Json rows_of(const std::string& text) { return rows_of(imported(text)); }

// Of one size.
inline std::string allreduce_table(double microseconds = 1) {
  return fmt::format("# OSU MPI Allreduce Latency Test v7.4\n# Size Avg Latency(us)\n8 {:.2f}\n",
                     microseconds);
}

// With one rank on each entry of `hosts`.
struct NcclLog {
  std::string title = "# Collective test starting: all_reduce_perf\n";
  std::string settings = "iters: 20 validation: 1 graph: 0";
  Words hosts{"elm1", "elm2"};
  std::string model = "NVIDIA H100";
  std::string header =
      "# out-of-place in-place\n"
      "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n";
  std::string rows = "2000000 500000 float sum -1 100.0 20.00 20.00 0 125.0 16.00 16.00 0\n";
  std::string end = "# Out of bounds values : 0 OK\n# Avg bus bandwidth : 18\n#\n";
  int pid = 700;

  [[nodiscard]] std::string start() const {
    return title + "# nThread 1 nGpus 1 minBytes 8 " + settings + "\n#\n# Using devices\n";
  }
  [[nodiscard]] std::string devices() const {
    std::string lines;
    for (int rank = 0; const std::string& host : hosts) {
      lines += fmt::format("#  Rank {} Group 0 Pid {} on {} device 0 [0x3b] {}\n", rank, pid + rank,
                           host, model);
      ++rank;
    }
    return lines;
  }
  [[nodiscard]] std::string text() const { return start() + devices() + header + rows + end; }
};

}  // namespace hopmark
