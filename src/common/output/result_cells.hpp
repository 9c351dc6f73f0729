#pragma once

#include "output/sections.hpp"
#include "results/floor.hpp"

namespace hopmark {

// How a section shows the results of one variant. It refers to all its arguments.
SectionStyle result_style(const Results& results, const Floor& floor, const Variant& variant,
                          const record::Section& section);

}  // namespace hopmark
