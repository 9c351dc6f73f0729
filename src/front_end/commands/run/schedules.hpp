#pragma once

#include "campaign/schedule.hpp"

namespace hopmark {

// Gives a case the same attention in all variants, so that it favours none.
class CaseSchedule : public Schedule {
 public:
  using Schedule::Schedule;

  [[nodiscard]] Attention attention(std::size_t /*variant*/, CaseId id) const final {
    return id < by_case.size() ? by_case[id] : Attention::usual;
  }

 protected:
  std::vector<Attention> by_case;

 private:
  [[nodiscard]] bool trusts_one_simulation() const final { return true; }
};

// Goes on until every interval is narrow.
class PrecisionSchedule final : public CaseSchedule {
 public:
  using CaseSchedule::CaseSchedule;

 private:
  std::string reconsider(const Results& results, std::size_t rounds, double elapsed_s) override;
};

// Goes on until every case has a verdict, and attends most to those that look changed.
class VerdictSchedule final : public CaseSchedule {
 public:
  VerdictSchedule(const RunOptions& options, double threshold)
      : CaseSchedule(options), threshold_(threshold), varies_axis_(!options.axis.name.empty()) {}

  [[nodiscard]] bool compares_cases() const override { return varies_axis_; }

 private:
  std::string reconsider(const Results& results, std::size_t rounds, double elapsed_s) override;
  std::vector<Attention> attention_by_row(const Results& results);

  double threshold_;
  bool varies_axis_;
  std::vector<bool> settled_;  // by row of the comparison
};

}  // namespace hopmark
