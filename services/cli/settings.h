#pragma once

#include <optional>
#include <string>

#include "common/config/config.h"
#include "common/domain/matching/lexicon.h"
#include "proto/transport/keys.h"
#include "services/cli/commands.h"

// Everything that a service reads before it starts. A fault in any of it is one of usage or configuration.
namespace pb::cli {

// The file, with --broker and --keys applied.
config::Config load_settings(const ServiceFlags& flags, const config::Parts& parts);
config::Config load_settings(const ServiceFlags& flags, const config::Parts& parts, const config::Source& source);
// Throws ConfigError if `search.rates` names a file without usable rates.
void check_rates(const config::Config& settings);
matching::Lexicon load_lexicon(const config::Config& settings);
std::optional<wire::ClientKeys> load_client_keys(const config::Config& settings, wire::Role role);
std::optional<wire::BrokerKeys> load_broker_keys(const config::Config& settings);

http::HostPort read_address(std::string_view flag, const std::string& text);
std::string read_endpoint(std::string_view flag, const std::string& text);

}  // namespace pb::cli
