#pragma once

#include "common/infra/base/text.h"
#include "common/infra/http/message.h"

// Server-sent events, as every streaming route writes them.
namespace pb::frontend {

inline std::string event(std::string_view name, std::string_view data) {
  return cat("event: ", name, "\ndata: ", data, "\n\n");
}

// The header keeps nginx from holding events back.
inline http::Response event_stream(std::function<void(const http::Response::Write&)> stream) {
  return {.content_type = "text/event-stream", .headers = {{"X-Accel-Buffering", "no"}}, .stream = std::move(stream)};
}

}  // namespace pb::frontend
