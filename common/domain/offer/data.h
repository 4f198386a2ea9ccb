#pragma once

#include "common/infra/base/embedded_file.h"

namespace pb {

// The files of data/: the names of columns, and the words for their values.
std::span<const EmbeddedFile> offer_data();

}  // namespace pb
