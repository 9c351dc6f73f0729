#pragma once

#include "commands/report/collection.hpp"

namespace hopmark {

// No more of each path than tells the files apart, since a page is for others.
Words short_names(const Words& paths);

// Labels each side by what differs between them, or else by its file.
void label_sides(std::vector<Collection::Side>& sides);

}  // namespace hopmark
