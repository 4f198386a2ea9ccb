#include "common/config/secrets.h"

#include "common/config/setting.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"

namespace pb::config {
namespace {

// "X-Api-Key", "api_key" and "apiKey" all end in the words "api" and "key".
std::vector<std::string> words_in_name(std::string_view name) {
  std::vector<std::string> words(1);
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool starts_word = at > 0 && name[at] >= 'A' && name[at] <= 'Z' && name[at - 1] >= 'a';
    if ((starts_word || !is_letter(name[at])) && !words.back().empty()) words.emplace_back();
    if (is_letter(name[at])) words.back() += to_lower(name.substr(at, 1));
  }
  return words;
}

// Whole words count, so that "keyword", "author" and "compass" are no secrets.
bool names_a_secret(std::string_view name) {
  const std::vector<std::string> words = words_in_name(name);
  if (is_one_of(words.back(), {"url", "in", "type", "host"})) return false;
  if (is_one_of(words.front(), {"url", "sort", "search", "product", "item", "category"}) && words.back() == "key")
    return false;
  return std::ranges::any_of(words, [](const std::string& word) {
    return is_one_of(word,
                     {"key", "auth", "authorization", "authentication", "pass", "pw", "pwd", "passphrase", "cookie",
                      "sig", "signature", "credential", "credentials", "session", "sessionid", "jwt"}) ||
           std::ranges::any_of(std::array{"apikey", "accesskey", "authkey", "appkey", "secretkey", "secret", "token",
                                          "password", "passwd"},
                               [&](const char* ending) { return word.ends_with(ending); });
  });
}

bool looks_like_a_key(std::string_view text, std::size_t size_min) {
  return text.size() >= size_min && has_digit(text) && std::ranges::any_of(text, is_letter) &&
         text.find_first_of(" /.:,{") == std::string::npos;
}

class SecretFinder {
 public:
  void search(const Node& node, const Node& parent) {
    if (node.key == "fields") return;
    for (const Node& child : node.children) search(child, node);
    if (node.type == Node::Type::kString) read_setting(node.key.empty() ? parent.key : node.key, node.text);
  }

  Secrets take() { return std::move(found_); }

 private:
  static std::string expanded(std::string text) {
    Scope scope{.runs = true};
    const Node node{.type = Node::Type::kString, .text = std::move(text)};
    return Setting(&node, "", scope).text().value_or("");
  }

  void read_setting(const std::string& name, const std::string& written) {
    const std::string text = expanded(written);
    read_variables(written);
    if (name == "client_id") found_.private_values.push_back(text);
    if (names_a_secret(name)) read_value(name, text);
    if (http::is_web_url(text) || name.ends_with("path") || name == "proxy") read_url(text);
    if (name == "body") read_words(text, "&=\"':,<>{} \n");
  }

  void add(std::string_view credential) {
    // A placeholder is no secret itself.
    if (credential.empty() || (credential.starts_with('{') && credential.ends_with('}'))) return;
    if (!has(found_.credentials, credential)) found_.credentials.emplace_back(credential);
  }

  void read_variables(std::string_view text) {
    for (std::size_t at = text.find("${"); at != std::string::npos; at = text.find("${", at + 1)) {
      const std::string_view reference = text.substr(at, text.find('}', at) - at + 1);
      const std::string value = expanded(std::string(reference));
      const bool is_named = names_a_secret(reference.substr(2, reference.find_first_of(":}") - 2));
      if ((is_named && !http::is_web_url(value)) || looks_like_a_key(value, 12)) add(value);
      if (!reference.ends_with(cat(":-", value, '}'))) found_.private_values.push_back(value);
    }
  }

  void read_value(std::string_view name, std::string_view value) {
    if (to_lower(name) == "cookie") {
      // Some cookies only choose a language or currency.
      for (const std::string_view cookie : split_any(value, ";")) {
        const std::string_view content = cookie.substr(cookie.find('=') + 1);
        if (names_a_secret(cookie.substr(0, cookie.find('='))) || content.size() >= 8) add(content);
      }
    } else {
      // The scheme of "Bearer abc" is no secret.
      add(to_lower(name).ends_with("authorization") ? value.substr(value.find(' ') + 1) : value);
      if (const auto last = value.substr(value.rfind(' ') + 1); looks_like_a_key(last, 8)) add(last);
    }
  }

  void read_url(std::string_view url) {
    if (const std::string_view pair = http::credentials_in(url); !pair.empty()) {
      const std::size_t colon = std::min(pair.find(':'), pair.size());
      // With no password, the name is the key.
      const std::string_view secret = colon + 1 < pair.size() ? pair.substr(colon + 1) : pair.substr(0, colon);
      add(secret);
      add(http::percent_decode(secret));
      add(cat(http::percent_decode(pair), colon == pair.size() ? ":" : ""));
      if (looks_like_a_key(pair.substr(0, colon), 12)) add(pair.substr(0, colon));
    }
    const std::size_t query = std::min(url.find('?'), url.size());
    read_words(url.substr(0, query), "/;=");
    for (const std::string_view parameter : split_any(url.substr(query), "?&#")) {
      const std::size_t equals = parameter.find('=');
      if (equals == std::string::npos || !names_a_secret(parameter.substr(0, equals))) continue;
      add(parameter.substr(equals + 1));
      add(http::percent_decode(parameter.substr(equals + 1)));
    }
  }

  // Finds "/apikey/0123abcd/" in a path, and the like in a body. "/car-key/cover" is only a product.
  void read_words(std::string_view text, std::string_view separators) {
    const auto words = split_any(text, separators);
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
      if (contains(words[i], ".") || !names_a_secret(words[i])) continue;
      const bool is_product_name =
          contains(words[i], "-") && separators.starts_with('/') && !words[i].starts_with("api");
      if (!is_product_name && looks_like_a_key(words[i + 1], 8)) add(words[i + 1]);
      if (words[i + 1].size() >= 8) found_.private_values.emplace_back(words[i + 1]);
    }
  }

  Secrets found_;
};

}  // namespace

Secrets find_secrets(const Node& table) {
  SecretFinder finder;
  for (const Node& setting : table.children) finder.search(setting, table);
  return finder.take();
}

}  // namespace pb::config
