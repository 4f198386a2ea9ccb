#include "services/worker/fetch/redactor.h"

#include <algorithm>

#include "common/infra/base/text.h"
#include "common/infra/crypto/crypto.h"
#include "common/infra/http/url.h"

namespace pb::worker {
namespace {

constexpr std::string_view kMask = "***";
// Hiding a shorter value would garble the ordinary words of a message.
constexpr std::size_t kShortestHidden = 4;
// So many bytes are unlikely to stand in a title or link by chance.
constexpr std::size_t kUnmistakable = 8;

std::string with_small_hex_digits(std::string encoded) {
  for (std::size_t at = encoded.find('%'); at != std::string::npos; at = encoded.find('%', at + 1))
    encoded.replace(at, 3, to_lower(encoded.substr(at, 3)));
  return encoded;
}

void add_forms(const std::string& secret, std::vector<std::string>& forms) {
  const std::string encoded = http::percent_encode(secret);
  // An echo may lack the padding.
  const std::string base64 = replace_all(crypto::to_base64(secret), "=", "");
  for (std::string form : {secret, tidy(secret), encoded, with_small_hex_digits(encoded),
                           replace_all(encoded, "%20", "+"), replace_all(secret, "/", "\\/"), base64}) {
    if (!form.empty() && !has(forms, form)) forms.push_back(std::move(form));
  }
}

// How much of a secret's start is enough to hide it.
struct Shortest {
  std::size_t anywhere;
  // At the end of the text, or before an ellipsis.
  std::size_t at_a_cut;
};

// Collects the parts of one text that hold secrets. All are found before any is replaced, as they may overlap.
class SecretSpans {
 public:
  explicit SecretSpans(std::string& text) : text_(text) {}

  void find(std::string_view secret, Shortest shortest) {
    const std::string_view start = secret.substr(0, std::min(shortest.anywhere, shortest.at_a_cut));
    for (std::size_t at = text_.find(start); at != std::string::npos; at = text_.find(start, at + 1)) {
      const std::string_view rest = std::string_view(text_).substr(at);
      const auto length = static_cast<std::size_t>(std::ranges::mismatch(rest, secret).in2 - secret.begin());
      const std::string_view after = rest.substr(length);
      const bool is_cut = after.empty() || after.starts_with("…") || after.starts_with("...");
      if (length < std::min(secret.size(), is_cut ? shortest.at_a_cut : shortest.anywhere)) continue;
      // A match that ends within a character takes only the characters before it.
      spans_.emplace_back(at, at + clip(rest, length).size());
      at += length - 1;
    }
  }

  void hide() {
    if (spans_.empty()) return;
    std::ranges::sort(spans_);
    std::string hidden;
    std::size_t done = 0;
    for (const auto& [begin, end] : spans_) {
      if (begin >= done) hidden.append(text_, done, begin - done).append(kMask);
      done = std::max(done, end);
    }
    text_ = hidden.append(text_, done);
  }

 private:
  std::string& text_;
  std::vector<std::pair<std::size_t, std::size_t>> spans_;
};

}  // namespace

Redactor::Redactor(const config::Secrets& secrets, std::span<const std::string> tokens) {
  for (const std::string& credential : secrets.credentials) add_forms(credential, credentials_);
  for (const std::string& token : tokens) add_forms(token, credentials_);
  for (const std::string& value : secrets.private_values) {
    if (value.size() >= kShortestHidden) add_forms(value, private_values_);
  }
}

std::string Redactor::message(std::string text) const {
  SecretSpans spans(text);
  for (const std::string& credential : credentials_) {
    if (credential.size() >= kShortestHidden) spans.find(credential, {kUnmistakable, kShortestHidden});
  }
  for (const std::string& value : private_values_) spans.find(value, {value.size(), kUnmistakable});
  spans.hide();
  return text;
}

void Redactor::clean(Offer& offer) const {
  if (credentials_.empty()) return;
  clean_link(offer.url);
  clean_link(offer.image);
  for (std::string* text :
       {&offer.id, &offer.title, &offer.brand, &offer.mpn, &offer.seller, &offer.category, &offer.contents}) {
    SecretSpans spans(*text);
    for (const std::string& credential : credentials_) {
      if (credential.size() >= kUnmistakable) spans.find(credential, {credential.size(), kUnmistakable});
    }
    spans.hide();
  }
}

bool Redactor::finds_credential_in(std::string_view text) const {
  return std::ranges::any_of(credentials_, [&](const std::string& credential) { return contains(text, credential); });
}

void Redactor::clean_link(std::string& link) const {
  if (const std::string_view pair = http::credentials_in(link); !pair.empty())
    link.erase(static_cast<std::size_t>(pair.data() - link.data()), pair.size() + 1);
  const auto holds_credential = [&](std::string_view part) {
    const std::string decoded = contains(part, "%") ? http::percent_decode(part) : "";
    return std::ranges::any_of(credentials_, [&](const std::string& credential) {
      return credential.size() >= kUnmistakable && (contains(part, credential) || contains(decoded, credential));
    });
  };
  const std::size_t fragment = std::min(link.find('#'), link.size());
  const std::size_t query = std::min(link.find('?'), fragment);
  std::vector<std::string_view> parameters = split_any(std::string_view(link).substr(query, fragment - query), "?&");
  const std::size_t dropped = std::erase_if(parameters, [&](std::string_view parameter) {
    return holds_credential(parameter) || has(credentials_, parameter.substr(parameter.find('=') + 1));
  });
  if (dropped > 0)
    link = cat(link.substr(0, query), parameters.empty() ? "" : "?", join(parameters, "&"), link.substr(fragment));
  if (holds_credential(std::string_view(link).substr(std::min(link.find('/', 8), link.size())))) link.clear();
}

}  // namespace pb::worker
