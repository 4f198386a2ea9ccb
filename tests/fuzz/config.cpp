#include "common/config/config.h"

#include "common/config/node.h"
#include "common/infra/runtime/memory_file.h"
#include "services/worker/presets.h"
#include "tests/fuzz/fuzz.h"

// Any fault of a configuration file must be a ConfigError with a message. No part of the service is named, so every
// key is checked, but no file that the input names is read.
void pb::fuzz(std::string_view input) {
  const MemoryFile file(input);
  try {
    config::load(file.path(), {}, preset_files());
  } catch (const config::ConfigError& error) {
    require(!std::string_view(error.what()).empty());
  }
}
