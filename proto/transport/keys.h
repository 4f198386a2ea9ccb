#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/infra/base/enum_names.h"
#include "common/infra/base/result.h"

// CURVE keys, as Z85 text. A key folder holds NAME.key and NAME.pub for the broker, the front end and the worker.
// frontend.pub and worker.pub may list several keys, one a line: they are what the broker admits.
// broker.pub may list several too, while the broker's key is being changed.
namespace pb::wire {

enum class Role : std::uint8_t { kFrontend, kWorker, kAny };
inline constexpr auto kRoleNames = enum_names<Role>("frontend", "worker", "any");

struct ClientKeys {
  std::string secret;
  // Newest first.
  std::vector<std::string> brokers;
};

struct BrokerKeys {
  std::string secret;
  std::vector<std::string> frontends;
  std::vector<std::string> workers;
};

// Each reads only the files that its process needs.
Result<ClientKeys> load_client_keys(const std::string& folder, Role role);
Result<BrokerKeys> load_broker_keys(const std::string& folder);

// Makes the pairs that the folder lacks, and returns their names. No secret key is ever replaced.
Result<std::vector<std::string>> generate_keys(const std::string& folder);

std::string public_key_of(const std::string& secret);

}  // namespace pb::wire
