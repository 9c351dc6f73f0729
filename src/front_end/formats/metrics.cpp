#include "formats/metrics.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <ctime>

#include "base/units.hpp"
#include "formats/verdicts.hpp"
#include "results/provenance.hpp"

namespace hopmark {

namespace {

std::string label_name(const std::string& key) {
  std::string name = lower_case(key);
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

std::string label_value(const std::string& text) {
  std::string value = valid_text(text);
  for (const auto& [plain, safe] : {std::pair{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}})
    boost::replace_all(value, plain, safe);
  return value;
}

}  // namespace

Metrics::Metrics(const Results& results) {
  for (const auto& [key, value] : results.labels()) {
    std::string name = label_name("label_" + key);
    while (!common_.try_emplace(name, value).second) name += '_';
  }
  if (!results.variants.empty()) common_["library"] = provenance_of(results, 0).main_version();
  if (std::tm start{}; strptime(results.run->started.c_str(), "%FT%TZ", &start) != nullptr) {
    add("run_start_timestamp_seconds", "When the run began.", {},
        static_cast<double>(timegm(&start)));
  }
  add("run_complete", "1 unless the run was cut short.", {}, results.is_complete() ? 1 : 0);
}

void Metrics::add(const std::string& name, const std::string& help, const Labels& labels,
                  double value) {
  std::string& family = families_[name];
  if (family.empty())
    family = fmt::format("# HELP hopmark_{0} {1}\n# TYPE hopmark_{0} gauge\n", name, help);
  Labels all = common_;
  for (const auto& [key, text] : labels) all[label_name(key)] = text;
  Words pairs;
  for (const auto& [key, text] : all)
    pairs.push_back(fmt::format("{}=\"{}\"", key, label_value(text)));
  family += fmt::format("hopmark_{}{{{}}} {}\n", name, join(pairs, ","),
                        name.ends_with("timestamp_seconds") ? value : round_to_digits(value, 7));
}

void Metrics::print(std::ostream& out) const {
  for (const auto& [name, family] : families_) out << family;
}

}  // namespace hopmark
