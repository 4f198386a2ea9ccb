#include "common/infra/http/url.h"

#include <curl/curl.h>

#include <ctime>

#include "common/infra/base/handle.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"

namespace pb::http {
namespace {

using Url = Handle<CURLU, curl_url_cleanup>;

void append_encoded(std::string& out, char byte) {
  out += '%';
  out += to_upper(to_hex(static_cast<unsigned char>(byte)).substr(14));
}

// As a browser does with what a page left unencoded.
std::string encode_strays(std::string_view text) {
  std::string encoded;
  for (const char byte : trim(text)) {
    if (is_ascii(byte) && byte > ' ' && byte != 0x7F) {
      encoded += byte;
    } else {
      append_encoded(encoded, byte);
    }
  }
  return encoded;
}

bool set(const Url& url, std::string_view text) {
  return curl_url_set(url.get(), CURLUPART_URL, encode_strays(text).c_str(), 0) == CURLUE_OK;
}

std::string part_of(const Url& url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  curl_url_get(url.get(), part, &text, flags);
  const Handle<char, curl_free> owner(text);
  return text == nullptr ? "" : text;
}

}  // namespace

bool is_web_url(std::string_view text) {
  const std::string start = to_lower(text.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

std::string percent_encode(std::string_view text) {
  std::string encoded;
  for (const char byte : text) {
    if (is_alphanumeric(byte) || byte == '-' || byte == '.' || byte == '_' || byte == '~') {
      encoded += byte;
    } else {
      append_encoded(encoded, byte);
    }
  }
  return encoded;
}

std::string percent_decode(std::string_view text) {
  if (text.empty()) return {};
  int size = 0;
  const Handle<char, curl_free> decoded(curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size));
  return {decoded.get(), static_cast<std::size_t>(size)};
}

std::optional<std::string> resolve_url(const std::string& base, std::string_view reference) {
  const Url url(curl_url());
  if (!is_web_url(trim(reference)) && !set(url, base)) return std::nullopt;
  if (!trim(reference).empty() && !trim(reference).starts_with('#') && !set(url, reference)) return std::nullopt;
  std::string resolved = part_of(url, CURLUPART_URL);
  if (!is_web_url(resolved)) return std::nullopt;
  return resolved;
}

std::string origin_of(const std::string& url) {
  const Url parsed(curl_url());
  if (!is_web_url(url) || !set(parsed, url)) return {};
  return to_lower(cat(part_of(parsed, CURLUPART_SCHEME), "://", part_of(parsed, CURLUPART_HOST), ':',
                      part_of(parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT)));
}

std::string host_of(const std::string& url) {
  const Url parsed(curl_url());
  if (!is_web_url(url) || !set(parsed, url)) return {};
  std::string host = to_lower(part_of(parsed, CURLUPART_HOST));
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  if (host.ends_with('.')) host.pop_back();
  return host;
}

std::string authority_of(const std::string& url) {
  const std::string origin = origin_of(url);
  const std::string port = origin.substr(origin.rfind(':') + 1);
  return is_one_of(port, {"80", "443"}) ? host_of(url) : cat(host_of(url), ':', port);
}

bool is_host_among(const std::string& url, std::span<const std::string> patterns) {
  const std::string host = host_of(url);
  return patterns.empty() || std::ranges::any_of(patterns, [&](std::string_view pattern) {
           if (pattern == "*") return true;
           return pattern.starts_with("*.") ? cat('.', host).ends_with(pattern.substr(1)) : host == pattern;
         });
}

std::string path_and_query_of(const std::string& url) {
  const Url parsed(curl_url());
  if (!set(parsed, url)) return "/";
  const std::string query = part_of(parsed, CURLUPART_QUERY);
  return cat(part_of(parsed, CURLUPART_PATH), query.empty() ? "" : "?", query);
}

std::string_view credentials_in(std::string_view url) {
  const std::size_t scheme_end = url.find("://");
  if (scheme_end == std::string::npos) return {};
  url.remove_prefix(scheme_end + 3);
  const std::size_t at = url.substr(0, url.find_first_of("/?#")).rfind('@');
  return url.substr(0, at == std::string::npos ? 0 : at);
}

std::optional<std::int64_t> parse_retry_after_seconds(std::string_view value, std::string_view date) {
  value = trim(value);
  if (all_digits(value)) return parse_integer(value);
  const std::time_t then = curl_getdate(std::string(value).c_str(), nullptr);
  const std::time_t sent = curl_getdate(std::string(date).c_str(), nullptr);
  const std::time_t now = sent < 0 ? std::time(nullptr) : sent;
  return then > now ? std::optional<std::int64_t>(then - now) : std::nullopt;
}

std::optional<UtcTime> parse_http_date(std::string_view value) {
  const std::time_t time = curl_getdate(std::string(value).c_str(), nullptr);
  return time > 0 ? std::optional(UtcTime(Seconds(time))) : std::nullopt;
}

}  // namespace pb::http
