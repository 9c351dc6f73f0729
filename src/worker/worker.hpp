#pragma once

#include <functional>
#include <memory>

#include "core/catalog.hpp"
#include "engine/library.hpp"

namespace hopmark {

using LibraryStarter = std::function<std::unique_ptr<Library>(bool with_threads)>;

// A worker's whole life: on the front end's orders, or alone on a user's command line.
int worker_main(const Words& command, const Api& api, const LibraryStarter& start_library);

}  // namespace hopmark
