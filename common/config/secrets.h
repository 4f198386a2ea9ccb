#pragma once

#include <string>
#include <vector>

namespace pb::config {

struct Node;

// What must not be shown of one retailer's settings.
struct Secrets {
  // Keys, passwords and tokens, and each "user:password" pair. They are kept out of offers as well as messages.
  std::vector<std::string> credentials;
  // Values that may be private, such as those of environment variables. They are kept out of messages only, as an
  // offer may rightly hold one: the shop's address, for example.
  std::vector<std::string> private_values;
};

// Finds them in a retailer's table: in a setting of their own, a header, a variable, a body, or any part of a URL.
// Every variable in the table must be set.
Secrets find_secrets(const Node& table);

}  // namespace pb::config
