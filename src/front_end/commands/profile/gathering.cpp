#include "commands/profile/gathering.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>
#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include "base/error.hpp"
#include "base/line_reader.hpp"
#include "store/decode.hpp"

namespace hopmark {
namespace {

namespace fs = std::filesystem;

// A process holds the lock of its file for as long as it lives.
bool is_locked(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return is_held;
}

bool ends_counts(const record::Process& process) {
  return process.state == "finalized" || process.state == "ended" ||
         process.state == "out_of_memory";
}

bool has_rank(const record::Process& process) {
  return ends_counts(process) || process.state == "running";
}

record::Process with_plain_texts(record::Process process) {
  if (has_rank(process) && (process.rank < 0 || process.rank >= process.ranks))
    throw BadRecord("its rank is impossible");
  process.program = boost::algorithm::unhex(process.program);
  process.version = join(split_at_blanks(boost::algorithm::unhex(process.version)), " ");
  return process;
}

}  // namespace

Gathered::Gathered(const fs::path& folder) {
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().filename().string().starts_with("process-")) files.push_back(entry.path());
  }
  if (error) {
    throw UserError(
        fmt::format("cannot read the ranks' files in {}: {}.", folder.string(), error.message()));
  }
  std::ranges::sort(files);
  for (const std::string& file : files) add_file(file);
}

// Counts are taken only once the line that ends them has come.
void Gathered::add_file(const fs::path& path) {
  // Before reading, since the process may finish in between.
  const bool is_alive = is_locked(path);
  record::Process last{.state = "starting"};
  std::vector<Record> counts;
  std::optional<double> run_s;
  bool is_whole = true;
  try {
    LineReader lines(path);
    while (const auto line = lines.next()) {
      counts.push_back(decode(*line));
      const auto* process = std::get_if<record::Process>(&counts.back());
      if (process == nullptr) continue;
      last = with_plain_texts(*process);
      if (ends_counts(last)) {
        for (const Record& record : counts) add_counts(record);
        run_s = run_s.value_or(0) + last.run_s;
      }
      counts.clear();
    }
  } catch (const std::exception&) {
    is_whole = false;
  }
  is_whole = is_whole && counts.empty() && path.extension() != ".cut";
  last_in_state[last.state] = last;
  if (!has_rank(last) && last.state != "starting") return;

  ++started;
  if (is_whole && ends_counts(last)) {
    ++finished;
  } else if (is_alive) {
    ++running;
  } else if (!is_whole) {
    ++damaged;
  }
  if (!has_rank(last)) return;
  programs.insert(last.program);
  if (version.empty()) version = last.version;
  Rank& rank = by_size_[last.ranks][last.rank];
  ++rank.started;
  if (!run_s) return;
  ++reported;
  ++rank.reported;
  rank.run_s += *run_s;
}

void Gathered::add_counts(const Record& record) {
  if (const auto* more = std::get_if<record::Calls>(&record)) {
    const auto [entry, is_new] =
        calls.try_emplace({more->call, more->size_class, more->ranks}, *more);
    if (is_new) return;
    entry->second.count += more->count;
    entry->second.sizes += more->sizes;
    entry->second.bytes += more->bytes;
    entry->second.time_s += more->time_s;
  } else if (const auto* sent = std::get_if<record::Traffic>(&record)) {
    record::Traffic& total =
        traffic.try_emplace({sent->from, sent->to}, record::Traffic{sent->from, sent->to})
            .first->second;
    total.count += sent->count;
    total.bytes += sent->bytes;
  }
}

std::size_t Gathered::most(const std::map<int, Rank>& ranks, std::size_t Rank::*count) {
  std::size_t found = 0;
  for (const auto& [number, rank] : ranks) found = std::max(found, rank.*count);
  return found;
}

// Each job of one size has each rank once, so the rank that came most often counts those jobs.
std::size_t Gathered::expected() const {
  std::size_t processes = 0;
  for (const auto& [size, ranks] : by_size_)
    processes += static_cast<std::size_t>(size) * most(ranks, &Rank::started);
  return std::max(processes, started);
}

record::Profile Gathered::header() const {
  record::Profile header{{}, std::nullopt, by_size_.rbegin()->first, static_cast<int>(reported)};
  int jobs = 0;
  double jobs_s = 0;
  for (const auto& [size, ranks] : by_size_) {
    // The time of these jobs is the mean over the ranks that reported from most of them.
    const std::size_t most_reports = most(ranks, &Rank::reported);
    double sum_s = 0;
    double summed = 0;
    for (const auto& [number, rank] : ranks) {
      header.run_s += rank.run_s;
      if (rank.reported < most_reports) continue;
      sum_s += rank.run_s;
      ++summed;
    }
    jobs += static_cast<int>(most_reports);
    jobs_s += sum_s / summed;
  }
  header.jobs = jobs;
  header.jobs_s = jobs_s;
  return header;
}

}  // namespace hopmark
