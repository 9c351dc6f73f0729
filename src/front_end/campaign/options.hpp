#pragma once

#include "campaign/variants.hpp"
#include "options/measure_options.hpp"
#include "protocol/records.hpp"

namespace hopmark {

// What all commands that measure are told.
struct RunOptions {
  Words command;
  MeasureOptions measure;
  LaunchOptions launch;
  std::vector<VariantSpec> variants{1};
  VariedAxis axis;
  std::optional<bool> takes_turns;  // as --schedule forces it
  std::optional<std::size_t> launches;
  std::string output;  // empty for a name of hopmark's choosing
  bool force = false;
  std::optional<std::map<std::string, std::string>> labels;
  std::string profile;          // that the cases were chosen from
  std::vector<Record> preface;  // records that follow the first

  // The key of --vary.
  [[nodiscard]] std::optional<std::string> varied() const {
    if (!axis.name.empty()) return std::string(record::axis_key) + axis.name;
    const std::vector<Override>& last = variants.back().overrides;
    return last.empty() ? std::nullopt : std::optional(last.front().key());
  }
};

}  // namespace hopmark
