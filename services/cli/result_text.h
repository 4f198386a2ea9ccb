#pragma once

#include <string>

#include "common/infra/json/json.h"

// A search's result, as the HTTP API gives it, for a terminal.
namespace pb::cli {

std::string result_text(json::Value result);
// One short line on a search that is still open.
std::string progress_text(json::Value update);

}  // namespace pb::cli
