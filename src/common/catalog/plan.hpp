#pragma once

#include <cstdint>
#include <vector>

#include "catalog/case.hpp"
#include "catalog/catalog.hpp"
#include "catalog/selection.hpp"

namespace hopmark {

using CaseId = std::size_t;

// The numbered cases of some selections. The front end and its workers each build the plan from
// the same selections, so a number means the same to both. Cases are built on demand, so that a
// large plan costs a rank little memory.
class Plan {
 public:
  // `peers` are the default values of the axis `peer`.
  Plan(std::vector<Selection> selections, int ranks, const std::vector<std::int64_t>& peers = {1});

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] Case at(CaseId id) const;
  [[nodiscard]] const Benchmark& benchmark(CaseId id) const;

  [[nodiscard]] const std::vector<Selection>& selections() const { return selections_; }
  // A case that several selections hold is measured once.
  [[nodiscard]] const std::vector<CaseId>& cases_of(std::size_t selection) const;

 private:
  struct Grid {
    const Benchmark* benchmark;
    std::vector<std::vector<Value>> values;  // by axis
    std::vector<CaseId> cases{};
  };
  // A point of a grid, numbered with the first axis running fastest.
  struct Entry {
    std::size_t grid;
    std::uint64_t point;
  };

  [[nodiscard]] Case at(const Entry& entry) const;
  [[nodiscard]] std::vector<Entry> points_of(std::size_t index) const;
  void list_points(const Entry& entry, std::size_t axis, std::uint64_t weight,
                   std::vector<Entry>& points) const;
  void drop_unasked_sizes(std::vector<Entry>& points) const;
  void require_settings_used() const;

  std::vector<Selection> selections_;
  std::vector<Grid> grids_;
  std::vector<Entry> entries_;
};

// The plan for two ranks, which stands in while their number is not known. Throws what any plan of
// these selections would, except about the axes that count ranks.
Plan outline_of(std::vector<Selection> selections);

// Why no library can run the case on a machine with this last-level cache (0 if unknown).
std::optional<std::string> why_unsupported(const Case& which, std::int64_t cache_bytes);

// The values that `text` names for an axis; its defaults for no text.
std::vector<Value> axis_values(const Axis& axis, const std::string* text, int ranks);

// The most memory that a rank needs for any of `cases`.
std::int64_t largest_footprint(const Plan& plan, const std::vector<CaseId>& cases,
                               std::int64_t cache_bytes);

// Names a case for which `ranks_on_host` ranks cannot have the memory here. Empty if there is none.
std::string lack_of_memory(const Plan& plan, const std::vector<CaseId>& cases,
                           std::int64_t cache_bytes, int ranks_on_host);

}  // namespace hopmark
