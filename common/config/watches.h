#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/infra/base/enum_names.h"
#include "common/infra/base/time.h"
#include "common/infra/sql/database.h"

// The tables [store], [watches] and [channels].
namespace pb::config {

class Section;

enum class ChannelKind : std::uint8_t { kWebhook, kNtfy, kEmail, kApprise };
inline constexpr auto kChannelKindNames = enum_names<ChannelKind>("webhook", "ntfy", "email", "apprise");

// Where alerts go. Only its name and kind may be shown, since its address is often a secret too.
struct Channel {
  std::string name;
  ChannelKind kind = ChannelKind::kWebhook;
  std::string url;
  bool allow_plain_text = false;
  // A webhook's key for signing, in Base64, without its "whsec_". It may be empty.
  std::string signing_key;
  // For ntfy.
  std::string token;
  // For e-mail.
  std::string from;
  std::vector<std::string> to;
  std::string user;
  std::string password;

  bool operator==(const Channel&) const = default;
};

struct Watches {
  // Without a store there are no watches.
  std::optional<sql::Database> store;
  // For each API key.
  std::size_t max_count = 10'000;
  Seconds min_every = 1min;
  // How long the checks of a watcher that has died wait for another.
  Seconds lease = 15s;
  std::vector<Channel> channels;

  const Channel* find_channel(std::string_view name) const;
};

// A relative SQLite path lies in `state_dir`. Throws ConfigError.
Watches read_watches(Section store, Section limits, const Section& channels, const std::string& state_dir);

}  // namespace pb::config
