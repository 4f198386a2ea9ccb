#pragma once

#include <string>
#include <string_view>

#include "common/infra/base/result.h"
#include "proto/messages.h"

namespace pb::wire {

// A message is a JSON header and, for a successful result or reply, a second frame with the body.
struct Frames {
  std::string header;
  Body body;
};

Frames encode(const Message& message);

// Fields that it does not know are ignored.
Result<Message> decode(std::string_view header, const Body& body);

}  // namespace pb::wire
