#include "common/config/watches.h"

#include <filesystem>

#include "common/config/setting.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"

namespace pb::config {
namespace {

constexpr std::size_t kChannelsMax = 100;

sql::Database read_store(Section section, const std::string& state_dir) {
  sql::Database database{.pool_size = section["pool_size"].count(2, 1000).value_or(8),
                         .allow_plain_text = section["allow_plain_text"].flag().value_or(false)};
  const auto url = section["url"].text();
  section.finish();
  section.require("url");
  if (!url) return database;
  constexpr std::string_view kSqlite = "sqlite:";
  database.is_postgres = url->starts_with("postgresql://") || url->starts_with("postgres://");
  if (!database.is_postgres && (!url->starts_with(kSqlite) || *url == kSqlite))
    section["url"].fail(R"(must be "sqlite:" and a path, or start with "postgresql://")");
  database.location =
      database.is_postgres ? *url : (std::filesystem::path(state_dir) / url->substr(kSqlite.size())).string();
  return database;
}

std::string read_signing_key(const Setting& setting) {
  constexpr std::string_view kPrefix = "whsec_";
  const std::string secret = setting.text().value_or("");
  if (secret.empty()) return {};
  std::string key = secret.substr(std::min(secret.size(), kPrefix.size()));
  const std::string_view digits = std::string_view(key).substr(0, key.find_last_not_of('=') + 1);
  const bool is_base64 = !digits.empty() && key.size() % 4 == 0 && key.size() - digits.size() <= 2 &&
                         std::ranges::all_of(digits, [](char c) { return is_alphanumeric(c) || c == '+' || c == '/'; });
  if (!secret.starts_with(kPrefix) || !is_base64)
    setting.fail(R"(must be "whsec_" and a key in Base64, such as `openssl rand -base64 32` prints)");
  return key;
}

std::string read_mailbox(const Setting& setting) {
  const auto address = setting.text();
  const auto is_allowed = [](char c) { return c > ' ' && c < '\x7f' && !contains("<>,;\"()", {&c, 1}); };
  if (address && (std::ranges::count(*address, '@') != 1 || !std::ranges::all_of(*address, is_allowed)))
    setting.fail(R"(must be a bare address such as "me@example.com")");
  return address.value_or("");
}

void read_email(Section& section, Channel& channel) {
  channel.from = read_mailbox(section["from"]);
  for (const Setting& item : section["to"].items()) channel.to.push_back(read_mailbox(item));
  channel.user = section["user"].text().value_or("");
  channel.password = section["password"].text().value_or("");
  section.finish();
  section.require("from");
  section.require("to");
  if (channel.to.empty()) section["to"].fail("must not be empty");
  if (section["password"].present()) section.require("user");
}

void check_channel_url(const Setting& setting, const Channel& channel) {
  const std::string& url = channel.url;
  if (channel.kind == ChannelKind::kEmail) {
    if ((!url.starts_with("smtp://") && !url.starts_with("smtps://")) || has(url, '@'))
      setting.fail(R"(must look like "smtp://mail.example:587" or "smtps://mail.example", with no user in it)");
  } else if (!http::is_web_url(url) || http::origin_of(url).empty()) {
    setting.fail("must start with http:// or https://");
  } else if (channel.kind == ChannelKind::kNtfy) {
    if (std::ranges::count(url, '/') < 3 || !is_plain_name(url.substr(url.rfind('/') + 1)))
      setting.fail(R"(must end in the topic, as "https://ntfy.example/prices" does)");
  }
}

Channel read_channel(const Setting& table) {
  if (!is_plain_name(table.key())) table.fail("must be named with letters, digits, '-', '_' and '.'");
  Section section(table);
  section.require("kind");
  const auto kind = section["kind"].choice(kChannelKindNames);
  const auto url = section["url"].text();
  Channel channel{.name = table.key(),
                  .kind = kind.value_or(ChannelKind::kWebhook),
                  .url = url.value_or(""),
                  .allow_plain_text = section["allow_plain_text"].flag().value_or(false)};
  // A process that sends nothing may not know the kind.
  if (!kind) return channel;
  if (kind == ChannelKind::kWebhook) channel.signing_key = read_signing_key(section["secret"]);
  if (kind == ChannelKind::kNtfy) channel.token = section["token"].text().value_or("");
  if (kind == ChannelKind::kEmail) read_email(section, channel);
  section.finish();
  section.require("url");
  if (url) check_channel_url(section["url"], channel);
  return channel;
}

}  // namespace

const Channel* Watches::find_channel(std::string_view name) const {
  const auto found = std::ranges::find(channels, name, &Channel::name);
  return found == channels.end() ? nullptr : &*found;
}

Watches read_watches(Section store, Section limits, const Section& channels, const std::string& state_dir) {
  Watches watches;
  if (store.table().present()) watches.store = read_store(std::move(store), state_dir);
  watches.max_count = limits["max_count"].count(1, 1'000'000).value_or(watches.max_count);
  watches.min_every = limits["min_every_s"].seconds(1).value_or(watches.min_every);
  watches.lease = limits["lease_s"].seconds(2).value_or(watches.lease);
  limits.finish();
  const std::vector<Setting> tables = channels.table().members();
  if (tables.size() > kChannelsMax) channels.table().fail(cat("has more than ", kChannelsMax, " entries"));
  for (const Setting& table : tables) watches.channels.push_back(read_channel(table));
  return watches;
}

}  // namespace pb::config
