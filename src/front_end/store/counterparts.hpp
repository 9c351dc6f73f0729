#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "results/results.hpp"
#include "store/import/table.hpp"

namespace hopmark {

// Of the case without its size, and without the axes that keep imported tables apart.
std::string curve_key_of(const Case& which);

// Whether imported tables of one case were kept apart, by this trait or by any.
bool has_tables_apart(const Results& results, std::optional<Trait> trait = std::nullopt);

// The axes that keep tables apart say how they differ within one side or one night, and so another
// may name the same thing differently. This gives each series of tables the name of its
// counterpart: the earlier series with that name, or else with the most words in common, or else in
// its place.
class Counterparts {
 public:
  // One series may be the counterpart of several, if nothing speaks for one of them.
  struct Loan {
    Case lender;
    Case borrower;
    bool is_from_newcomer;
  };
  struct Outcome {
    std::vector<Loan> loans;
    std::string note;  // empty unless series of different names have met
  };

  // Cases that have no counterpart keep their names.
  Outcome rename(std::vector<Case>& cases, const std::vector<std::shared_ptr<const Marks>>& marks);

 private:
  struct Series {
    Axes label;
    std::shared_ptr<const Marks> marks;
    std::vector<std::size_t> telling{};  // those of them that can decide a match
    std::vector<Case*> cases{};          // only of a newcomer
  };
  using Matches = std::vector<std::optional<std::size_t>>;

  static void find_telling_marks(std::vector<Series>& some, std::vector<Series>& others);
  static Matches match(const std::vector<Series>& from, const std::vector<Series>& to);
  static std::optional<std::size_t> lender_for(const Series& borrower,
                                               const std::vector<Series>& own_side,
                                               const Matches& matches,
                                               const std::vector<Series>& other_side);
  static void take_label(const Series& newcomer, const Axes& label, Outcome& outcome);
  static void lend(const std::vector<Series>& newcomers, const Matches& matches,
                   const std::vector<Series>& known, Outcome& outcome);

  std::map<std::string, std::vector<Series>> known_;  // by their case without its size
};

}  // namespace hopmark
