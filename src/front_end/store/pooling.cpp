#include "store/pooling.hpp"

#include <CLI/CLI.hpp>

namespace hopmark {

void add_pool_option(CLI::App& app, Pooling& pooling) {
  app.add_flag_callback(
      "--pool", [&pooling] { pooling = Pooling::all; },
      "pool imported tables of the same case, whatever else differs");
}

}  // namespace hopmark
