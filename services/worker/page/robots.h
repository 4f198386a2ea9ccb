#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pb::worker {

// The rules of a robots.txt (RFC 9309) for one client.
class Robots {
 public:
  Robots(std::string_view text, std::string_view client);

  // Takes the path with its query.
  bool allows(std::string_view path) const;

 private:
  struct Rule {
    std::string pattern;
    bool allows = false;
  };

  std::vector<Rule> rules_;
};

}  // namespace pb::worker
