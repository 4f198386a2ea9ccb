#include "services/worker/fetch/secrets.h"

#include <vector>

#include "common/infra/base/text.h"
#include "common/infra/http/url.h"

namespace pb::worker {

std::string redact(std::string text, std::span<const std::string> secrets) {
  // Hiding a shorter value would garble ordinary words.
  constexpr std::size_t kSecretBytesMin = 4;
  std::vector<std::string_view> longest_first(secrets.begin(), secrets.end());
  std::ranges::sort(longest_first, std::greater(), &std::string_view::size);
  for (const std::string_view secret : longest_first) {
    if (secret.size() < kSecretBytesMin) break;
    text = replace_all(replace_all(text, secret, "***"), http::percent_encode(secret), "***");
  }
  return text;
}

}  // namespace pb::worker
