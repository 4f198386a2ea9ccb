#include "services/cli/settings.h"

#include "common/config/node.h"
#include "common/config/web_root.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "services/lib/search/rate_source.h"
#include "services/worker/presets.h"

namespace pb::cli {
namespace {

template <typename T>
T or_config_error(Result<T> result) {
  if (!result) throw config::ConfigError(result.error().message);
  return std::move(*result);
}

}  // namespace

config::Config load_settings(const ServiceFlags& flags, const config::Parts& parts) {
  return load_settings(flags, parts, config::read_source(flags.config));
}

config::Config load_settings(const ServiceFlags& flags, const config::Parts& parts, const config::Source& source) {
  config::Config settings = config::load(source, parts, preset_files());
  if (!flags.brokers.empty()) settings.broker.endpoints.clear();
  for (const std::string& endpoint : flags.brokers)
    settings.broker.endpoints.push_back(read_endpoint("--broker", endpoint));
  if (!flags.keys.empty()) settings.broker.keys = flags.keys;
  if (parts.frontend) config::refuse_to_publish(settings.frontend.web_root, {settings.broker.keys, settings.state_dir});
  return settings;
}

void check_rates(const config::Config& settings) { const search::RateSource trial(settings.search); }

matching::Lexicon load_lexicon(const config::Config& settings) {
  matching::Lexicon lexicon = or_config_error(matching::Lexicon::load());
  for (const std::string& path : settings.search.word_files) {
    const auto added = lexicon.add(or_config_error(read_file(path, kReplyBytesMax)));
    if (!added) throw config::ConfigError(cat(path, ':', added.error().message));
  }
  return lexicon;
}

std::optional<wire::ClientKeys> load_client_keys(const config::Config& settings, wire::Role role) {
  if (settings.broker.keys.empty()) return std::nullopt;
  return or_config_error(wire::load_client_keys(settings.broker.keys, role));
}

std::optional<wire::BrokerKeys> load_broker_keys(const config::Config& settings) {
  if (settings.broker.keys.empty()) return std::nullopt;
  return or_config_error(wire::load_broker_keys(settings.broker.keys));
}

http::HostPort read_address(std::string_view flag, const std::string& text) {
  const auto address = http::HostPort::parse(text);
  if (!address) throw UsageError(cat(flag, " must be an address and port, such as 127.0.0.1:8080"));
  return *address;
}

std::string read_endpoint(std::string_view flag, const std::string& text) {
  if (!text.starts_with("tcp://") || !http::HostPort::parse(text.substr(6)))
    throw UsageError(cat(flag, " must look like tcp://127.0.0.1:5555"));
  return text;
}

}  // namespace pb::cli
