#pragma once

#include "common/infra/json/json.h"

// A basket's result and progress, as the HTTP API gives them, for a terminal.
namespace pb::cli {

std::string basket_text(json::Value result);
// One short line with a bar.
std::string basket_progress_text(json::Value progress);

}  // namespace pb::cli
