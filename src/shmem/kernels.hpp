#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "engine/library.hpp"

namespace hopmark::shmem {

std::unique_ptr<Kernel> make_put(const Job<Team>& job);

inline const std::map<std::string_view, std::unique_ptr<Kernel> (*)(const Job<Team>&)> kernels{
    {"shmem.put", make_put},
};

}  // namespace hopmark::shmem
