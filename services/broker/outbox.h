#pragma once

#include <string>
#include <vector>

#include "proto/messages.h"

namespace pb::broker {

// ZeroMQ's identity of a connected front end or worker.
using Peer = std::string;

struct Outgoing {
  Peer peer;
  wire::Message message;
};

// Everything that one turn of the broker's loop has to send, in order.
using Outbox = std::vector<Outgoing>;

}  // namespace pb::broker
