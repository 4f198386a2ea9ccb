#pragma once

#include <functional>
#include <string>
#include <vector>

#include "services/cli/add/address.h"
#include "services/cli/add/trial.h"

namespace pb::adding {

// Puts a question to the user, and gives the answer, which may be empty. It is itself empty where nobody can be asked.
using Ask = std::function<std::string(const std::string& question)>;

struct Discovery {
  // Nothing if no way of reading the address gave a product.
  std::optional<Trial> found;
  // What was tried in vain, each with its reason. It may hold secrets.
  std::vector<std::string> tried;
  std::string site_name;
  // A search answered, but had nothing for the words tried.
  bool needs_query = false;
};

// Finds out how the address can be read: as a feed, by a preset, by the site's search, or as a page. `query` is a word
// that the shop's search will find, or empty.
Discovery discover(const Target& target, const std::string& query, const Tester& tester, const Ask& ask);

}  // namespace pb::adding
