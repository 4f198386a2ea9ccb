#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/infra/base/time.h"

namespace pb::http {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// The first header of that name, in any letter case; empty if there is none.
std::string_view find_header(const Pairs& headers, std::string_view name);

// A request that the server received.
struct Request {
  std::string method;
  std::string path;
  Pairs parameters;
  Pairs headers;
  // Before any wait for a thread.
  TimePoint arrival;
  std::function<bool()> client_left;
  // The parts of the path that its route names, such as `id` in "/v1/watches/{id}".
  Pairs path_parameters;
  // Empty unless its route takes one.
  std::string body;

  std::string_view header(std::string_view name) const { return find_header(headers, name); }
  std::string_view parameter(std::string_view name) const { return find_header(parameters, name); }
};

struct Response {
  // Returns false once the client has left.
  using Write = std::function<bool(std::string_view)>;

  int status = 200;
  std::string content_type = "application/json";
  std::string body;
  Pairs headers;
  // If set, it writes the body piece by piece.
  std::function<void(const Write&)> stream;
};

// An RFC 9457 error. `parameter` names the one at fault, if any.
Response problem(int status, std::string_view detail, std::string_view parameter = {});

Response metrics_response(std::string page);

}  // namespace pb::http
