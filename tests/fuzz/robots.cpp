#include "services/worker/page/robots.h"

#include "tests/fuzz/fuzz.h"

// The first line is the path.
void pb::fuzz(std::string_view input) {
  const std::string_view path = input.substr(0, input.find('\n'));
  const bool allowed = worker::Robots(input.substr(path.size()), "PriceBuster").allows(path);
  require(allowed || input.find(':') != std::string_view::npos);
}
