#pragma once

#include <map>
#include <vector>

namespace hopmark {

// Groups positive values at the deep valleys of their distribution, on a logarithmic scale.
class Clusters {
 public:
  struct Cluster {
    double centre;  // its median
    double share;
  };

  class Histogram {
   public:
    void add(double value);

   private:
    friend class Clusters;
    std::map<int, double> counts_;
  };

  explicit Clusters(const Histogram& histogram);

  // Ascending; empty for no values.
  [[nodiscard]] const std::vector<Cluster>& all() const { return clusters_; }
  [[nodiscard]] std::size_t index_of(double value) const;

 private:
  std::vector<Cluster> clusters_;
};

}  // namespace hopmark
