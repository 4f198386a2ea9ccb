#pragma once

#include "common/infra/base/embedded_file.h"

namespace pb {

// The files of data/: word lists and the fitted models.
std::span<const EmbeddedFile> matching_data();

}  // namespace pb
