#pragma once

#include <string>

#include "common/infra/base/stream.h"

namespace pb::xml {

// Gives XML as shops write it in a form that a strict parser takes: in UTF-8, without its declaration or DOCTYPE, and
// with HTML's entities, a bare "&" or "<" and control characters mended. Every line keeps its number.
// An empty `encoding` means the one that the document declares. Reading throws ReadError.
Read mend(const Read& bytes, const std::string& encoding);

}  // namespace pb::xml
