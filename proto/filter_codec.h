#pragma once

#include <string>

#include "common/domain/offer/filter.h"
#include "common/infra/json/json.h"

namespace pb::wire {

// A JSON object. Equal filters give equal texts.
std::string encode_filter(const Filter& filter);

// An absent value reads as no filter. Throws Malformed.
Filter read_filter(json::Value source);

}  // namespace pb::wire
