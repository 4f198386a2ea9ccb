#pragma once

#include "common/infra/base/embedded_file.h"

namespace pb {

// The files of data/: currency signs, and the words that stand beside prices.
std::span<const EmbeddedFile> money_data();

}  // namespace pb
