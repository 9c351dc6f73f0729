#pragma once

#include <string>
#include <vector>
#include "catalog/exchange.hpp"

namespace hopmark {

// A user's pattern for p2p.exchange: a CSV file with a row for each message.
class ExchangeFile {
 public:
  // Throws a UserError that names the line of a bad row, or of a rank that is not below `ranks`.
  explicit ExchangeFile(const std::string& path, int ranks = INT32_MAX);

  // The most bytes that one rank sends, or receives.
  [[nodiscard]] std::int64_t most_bytes() const;
  // The same for the same messages, however they are spelt or ordered.
  [[nodiscard]] std::int64_t digest() const;
  // By rank, for all of `ranks`.
  [[nodiscard]] std::vector<Neighbours> neighbours(int ranks) const;

  struct Row {
    int from;
    int to;
    std::int64_t bytes;
  };

 private:
  std::vector<Row> rows_;
};

}  // namespace hopmark
