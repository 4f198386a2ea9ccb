#include "services/lib/watching/channels.h"

#include "common/infra/base/text.h"
#include "common/infra/crypto/crypto.h"
#include "common/infra/http/client.h"
#include "common/infra/mail/mail.h"

namespace pb::watching {
namespace {

// As the Standard Webhooks specification has it.
http::Fetch webhook_request(const config::Channel& channel, const store::Alert& alert) {
  json::Writer out;
  out.begin_object().key("type").text(alert.type).key("timestamp").text(format_utc(alert.created_at));
  const std::string sent_at = cat(utc_now().time_since_epoch().count());
  http::Fetch fetch{.url = channel.url,
                    .headers = {{"webhook-id", alert.id}, {"webhook-timestamp", sent_at}},
                    .body = out.key("data").raw(alert.data).end_object().take()};
  if (channel.signing_key.empty()) return fetch;
  const std::string code =
      crypto::hmac_sha256(crypto::from_base64(channel.signing_key), cat(alert.id, '.', sent_at, '.', fetch.body));
  fetch.headers.emplace_back("webhook-signature", "v1," + crypto::to_base64(code));
  return fetch;
}

// ntfy takes JSON only at its root. That keeps titles out of headers.
http::Fetch ntfy_request(const config::Channel& channel, const store::Alert& alert) {
  const std::size_t topic = channel.url.rfind('/') + 1;
  json::Writer out;
  out.begin_object().key("topic").text(channel.url.substr(topic)).key("title").text(alert.title);
  out.key("message").text(alert.message).text_if_any("click", alert.link).end_object();
  http::Fetch fetch{.url = channel.url.substr(0, topic), .body = out.take()};
  if (!channel.token.empty()) fetch.headers.emplace_back("Authorization", "Bearer " + channel.token);
  return fetch;
}

http::Fetch apprise_request(const config::Channel& channel, const store::Alert& alert) {
  json::Writer out;
  out.begin_object().key("title").text(alert.title).key("body").text(alert.message).end_object();
  return {.url = channel.url, .body = out.take()};
}

Result<void> post(const config::Channel& channel, http::Fetch fetch) {
  fetch.method = "POST";
  fetch.headers.emplace_back("Content-Type", "application/json");
  fetch.deadline = Clock::now() + kSendTimeMax;
  // Whoever knows a channel's address can usually post to it, so the address counts as a secret.
  fetch.reach.private_only = !channel.allow_plain_text && !to_lower(channel.url).starts_with("https:");
  const http::Fetched reply = http::fetch_blocking(std::move(fetch));
  if (reply.outcome != http::Fetched::Outcome::kAnswered) return Error{reply.error};
  // Apprise answers 204 when it has no configuration under the key, and so has told nobody.
  if (channel.kind == config::ChannelKind::kApprise && reply.status == 204)
    return Error{"HTTP 204: Apprise has no services under this key"};
  if (reply.status / 100 != 2) return Error{cat("HTTP ", reply.status)};
  return {};
}

}  // namespace

Result<void> send_alert(const config::Channel& channel, const store::Alert& alert) {
  switch (channel.kind) {
    case config::ChannelKind::kWebhook:
      return post(channel, webhook_request(channel, alert));
    case config::ChannelKind::kNtfy:
      return post(channel, ntfy_request(channel, alert));
    case config::ChannelKind::kApprise:
      return post(channel, apprise_request(channel, alert));
    case config::ChannelKind::kEmail:
      break;
  }
  return mail::send({channel.url, channel.user, channel.password, channel.allow_plain_text},
                    {alert.id, alert.created_at, channel.from, channel.to, alert.title, alert.message},
                    Clock::now() + kSendTimeMax);
}

}  // namespace pb::watching
