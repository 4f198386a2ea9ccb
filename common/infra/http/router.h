#pragma once

#include "common/infra/http/message.h"

namespace pb::http {

// Matches a path against a pattern such as "/v1/watches/{id}", and gives the parts that the pattern names.
std::optional<Pairs> match_path(std::string_view pattern, std::string_view path);

// A table of routes. `Action` is whatever its owner needs to serve one. It never changes, so threads may share it.
template <typename Action>
class Router {
 public:
  struct Route {
    // A route for GET serves HEAD too.
    std::string_view method;
    std::string_view pattern;
    Action action;
    std::size_t body_bytes_max = 0;
  };
  struct Found {
    // Null if no route has this method and path.
    const Route* route = nullptr;
    Pairs path_parameters;
    // Then the methods that the path does have, for an Allow header. It is empty for an unknown path.
    std::string allowed;
  };

  explicit Router(std::vector<Route> routes) : routes_(std::move(routes)) {}

  Found find(std::string_view method, std::string_view path) const {
    Found found;
    for (const Route& route : routes_) {
      auto parameters = match_path(route.pattern, path);
      if (!parameters) continue;
      if (route.method == (method == "HEAD" ? "GET" : method)) return {&route, std::move(*parameters)};
      found.allowed.append(route.method).append(route.method == "GET" ? ", HEAD, " : ", ");
    }
    if (!found.allowed.empty()) found.allowed += "OPTIONS";
    return found;
  }

 private:
  const std::vector<Route> routes_;
};

}  // namespace pb::http
