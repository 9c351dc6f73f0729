#pragma once

#include <functional>
#include <memory>

#include "catalog/catalog.hpp"
#include "engine/library.hpp"

namespace hopmark {

// A worker's whole life: on the front end's orders, or alone on a user's command line.
int worker_main(const Words& command, const Api& api, const LibraryStarter& start_library);

}  // namespace hopmark
