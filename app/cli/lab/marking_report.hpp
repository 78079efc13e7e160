// How one file was marked, as JSON and as text for its author.
#pragma once

#include "app/cli/lab/report.hpp"
#include "engine/lab/exercises/marker.hpp"

namespace cellglass {

Json marking_json(const lab::Marking& marking);
/// The verdict comes last, where a terminal leaves it in view.
void print_marking(const Listing& listing, const lab::Marking& marking);

}  // namespace cellglass
