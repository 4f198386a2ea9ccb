#pragma once

#include <string>

#include "services/cli/commands.h"
#include "services/cli/shown_result.h"

// A search's result for a terminal.
namespace pb::cli {

std::string result_text(const ShownResult& result, const SearchView& view);
// One short line on a search that is still open.
std::string progress_text(const ShownResult& update);

}  // namespace pb::cli
