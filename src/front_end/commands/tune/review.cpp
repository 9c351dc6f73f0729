#include "commands/tune/review.hpp"

#include <algorithm>

#include "commands/compare/comparison.hpp"
#include "output/layout.hpp"

namespace hopmark::tune {

namespace {

enum class Sign { loses, gains, neither };

Sign sign_of(const std::map<CaseId, Change>& changes, CaseId id, double threshold, bool is_last) {
  const auto found = changes.find(id);
  if (found == changes.end()) return Sign::neither;
  const Change& change = found->second;
  if (change.verdict == Verdict::missing || change.verdict == Verdict::slower ||
      (is_last && is_suspect(change, threshold)))
    return Sign::loses;
  const bool may_gain = !is_last && change.ratio.value_or(1) < 1 - threshold;
  return change.verdict == Verdict::faster || may_gain ? Sign::gains : Sign::neither;
}

// The stretches of its sizes that gain, between those that lose.
Rules narrowed(const record::Rule& rule, const std::map<std::int64_t, Sign>& signs) {
  Rules kept;
  record::Rule part = rule;
  std::int64_t last = 0;
  bool gains = false;
  bool follows_loss = false;
  for (const auto& [size, sign] : signs) {
    if (sign == Sign::loses) {
      part.to = last + 1;
      if (std::exchange(gains, false)) kept.push_back(part);
    } else if (follows_loss) {
      part.from = size;
    }
    follows_loss = sign == Sign::loses;
    gains = gains || sign == Sign::gains;
    last = size;
  }
  part.to = rule.to;
  if (gains) kept.push_back(part);
  return kept;
}

// The rules that a case's loss is put down to: those whose own comparison shows it, and else the
// narrowest that covers the case. Looking a rule up costs all calls of its collective a little, so
// a loss that none covers goes to the rules for larger sizes, and in the end to all.
std::vector<std::size_t> culprits_of(const Rules& rules, const Case& which, const auto& loses_by) {
  std::vector<std::size_t> own;
  std::vector<std::size_t> covering;
  std::vector<std::size_t> above;
  std::vector<std::size_t> all;
  for (std::size_t index = 0; index < rules.size(); ++index) {
    const record::Rule& rule = rules[index];
    const bool is_above =
        rule.benchmark == which.benchmark && which.number_or(axis::size, 0) < rule.from;
    if (covers(rule, which)) covering = {index};
    if (is_above) above.push_back(index);
    if (covers(rule, which) && loses_by(rule)) own.push_back(index);
    all.push_back(index);
  }
  if (own.empty() && !above.empty() && loses_by(rules[above.front()])) return above;
  for (const auto* found : {&own, &covering, &above}) {
    if (!found->empty()) return *found;
  }
  return all;
}

// Where each rule gains and loses.
class RuleSigns {
 public:
  RuleSigns(const Rules& rules, const Evidence& evidence, bool is_last)
      : rules_(rules), evidence_(evidence), is_last_(is_last), signs_(rules.size()) {
    for (const auto& [id, change] : evidence.in_all) {
      mark_own_effects(id);
      if (sign_of(evidence.in_all, id, evidence.threshold, is_last) == Sign::loses) blame_loss(id);
    }
  }

  [[nodiscard]] Rules narrowed_rules() const {
    Rules kept;
    for (std::size_t index = 0; index < rules_.size(); ++index) {
      if (!dropped_.contains(index))
        std::ranges::move(narrowed(rules_[index], signs_[index]), std::back_inserter(kept));
    }
    return kept;
  }

 private:
  [[nodiscard]] Sign own_sign(const record::Rule& rule, CaseId id) const {
    return sign_of(evidence_.own.at(rule.variable), id, evidence_.threshold, is_last_);
  }

  void mark(std::size_t index, CaseId id, Sign sign) {
    const std::int64_t size = rules_[index].to ? evidence_.cases[id].number(axis::size) : 0;
    Sign& known = signs_[index].try_emplace(size, sign).first->second;
    known = std::min(known, sign);
  }

  // A variable for all sizes may give back some of what the others gain.
  void mark_own_effects(CaseId id) {
    for (std::size_t index = 0; index < rules_.size(); ++index) {
      const Sign sign = own_sign(rules_[index], id);
      if (covers(rules_[index], evidence_.cases[id]))
        mark(index, id, sign == Sign::loses && !rules_[index].to ? Sign::neither : sign);
    }
  }

  void blame_loss(CaseId id) {
    const Case& which = evidence_.cases[id];
    const auto loses_by = [&](const record::Rule& rule) {
      return own_sign(rule, id) == Sign::loses;
    };
    for (const std::size_t index : culprits_of(rules_, which, loses_by)) {
      if (covers(rules_[index], which)) {
        mark(index, id, Sign::loses);
      } else {
        dropped_.insert(index);
      }
    }
  }

  const Rules& rules_;
  const Evidence& evidence_;
  bool is_last_;
  std::vector<std::map<std::int64_t, Sign>> signs_;  // by rule and size
  std::set<std::size_t> dropped_;
};

// The rule with its largest sure gain; nothing if it has none.
std::optional<record::Rule> with_best_gain(record::Rule rule, const Evidence& evidence) {
  for (const auto& [id, change] : evidence.own.at(rule.variable)) {
    if (change.verdict != Verdict::faster || !covers(rule, evidence.cases[id]) ||
        change.ratio >= rule.ratio.value_or(1))
      continue;
    rule.ratio = change.ratio;
    rule.low = change.interval.value().low;
    rule.high = change.interval->high;
    rule.best_case = short_name(evidence.cases[id]);
  }
  return rule.ratio ? std::optional(rule) : std::nullopt;
}

}  // namespace

bool cannot_be_slower(const Change& change, double threshold) {
  return change.verdict == Verdict::faster || change.verdict == Verdict::same ||
         (change.detail.empty() && change.interval && change.interval->high <= 1 + threshold);
}

Review review(const Rules& rules, const Evidence& evidence, bool is_last) {
  Review found;
  found.rules = RuleSigns(rules, evidence, is_last).narrowed_rules();
  for (const auto& [id, change] : evidence.in_all) {
    if (change.ratio && !cannot_be_slower(change, evidence.threshold)) found.open.insert(id);
  }
  for (const record::Rule& rule : rules) found.with_own_gain.insert(rule.variable);
  for (const record::Rule& rule : rules) {
    if (const auto proven = with_best_gain(rule, evidence)) {
      found.proven.push_back(*proven);
      continue;
    }
    found.with_own_gain.erase(rule.variable);
    const std::map<CaseId, Change>& own = evidence.own.at(rule.variable);
    for (const auto& [id, change] : own) {
      if (covers(rule, evidence.cases[id]) &&
          sign_of(own, id, evidence.threshold, is_last) == Sign::gains)
        found.open.insert(id);
    }
  }
  if (found.rules != rules || found.proven.size() < rules.size()) found.proven.clear();
  return found;
}

}  // namespace hopmark::tune
