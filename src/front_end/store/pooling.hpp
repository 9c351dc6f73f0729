#pragma once

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace hopmark {

// Which imported tables of one case count as its launches.
enum class Pooling { repeats, all };

void add_pool_option(CLI::App& app, Pooling& pooling);

}  // namespace hopmark
