#include "services/cli/add/address.h"

#include <filesystem>

#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/http/url.h"
#include "services/cli/add/site_words.h"

namespace pb::adding {
namespace {

constexpr std::size_t kDerivedNameBytesMax = 40;

// Mail programs and chats put marks around an address.
std::string_view without_wrapping(std::string_view text) {
  text = trim(text);
  while (text.size() > 2 && is_one_of(cat(text.front(), text.back()), {"<>", "\"\"", "''"}))
    text = trim(text.substr(1, text.size() - 2));
  return text;
}

bool has_file_ending(std::string_view name) {
  return contains(name, ".") && is_word(SiteWord::kFileEnding, name.substr(name.rfind('.') + 1));
}

bool starts_with_host(std::string_view text) {
  const std::string_view host = text.substr(0, text.find_first_of("/?#"));
  std::error_code error;
  return (host.find_first_of(".:") != std::string::npos || host == "localhost") && !host.starts_with('.') &&
         !has_file_ending(host) && host.find_first_of(" \\") == std::string::npos &&
         !std::filesystem::is_directory(host, error);
}

std::string plain_name_from(std::string_view text) {
  std::string name;
  for (const char c : fold(text)) {
    if (is_alphanumeric(c)) name += c;
    if (!is_alphanumeric(c) && !name.empty() && !name.ends_with('-')) name += '-';
  }
  name.resize(std::min(name.size(), kDerivedNameBytesMax));
  return name.ends_with('-') ? name.substr(0, name.size() - 1) : name;
}

std::string bare_authority(const std::string& url) {
  const std::string authority = http::authority_of(url);
  return authority.substr(authority.starts_with("www.") ? 4 : 0);
}

}  // namespace

Result<Target> read_target(std::string_view pasted) {
  std::error_code error;
  std::string text(std::filesystem::exists(pasted, error) ? pasted : without_wrapping(pasted));
  if (text.starts_with("file://")) text = http::percent_decode(text.substr(7));
  if (std::filesystem::is_regular_file(text, error)) {
    if (!is_valid_utf8(text)) return Error{"the file's name is not UTF-8, which a configuration needs; rename it"};
    return Target{.file = std::filesystem::absolute(text)};
  }
  if (std::filesystem::exists(text, error))
    return Error{cat(text, " is no regular file; name a price list, or an address")};
  if (text.starts_with("//")) text.erase(0, 2);
  const bool has_scheme = contains(text.substr(0, text.find('?')), "://");
  if (!has_scheme && !starts_with_host(text))
    return Error{cat("there is no file ", quote(text.substr(0, text.find('?'))), ", and it is no web address")};
  if (has_scheme && !http::is_web_url(text)) return Error{"only http and https addresses can be read"};
  return Target{.url = (has_scheme ? "" : "https://") + text.substr(0, text.find('#')), .lacks_scheme = !has_scheme};
}

std::string name_for(const std::string& path_or_url, std::string_view site_name) {
  const bool is_url = http::is_web_url(path_or_url);
  const std::string host = http::host_of(path_or_url);
  std::string name;
  if (is_url && contains(host, ".") && is_letter(host.back())) {
    const auto labels = split(host, '.');
    const auto is_telling = [](std::string_view label) {
      return label.size() > 2 && !is_one_of(label, {"www", "shop", "store", "feed", "feeds", "cdn", "api"});
    };
    const auto telling = std::find_if(labels.begin(), labels.end() - 1, is_telling);
    name = plain_name_from(telling == labels.end() - 1 ? labels[labels.size() - 2] : *telling);
  } else if (is_url && !names_a_file(path_or_url)) {
    name = plain_name_from(site_name);
  } else {
    std::filesystem::path file = std::filesystem::path(is_url ? path_of(path_or_url) : path_or_url).filename();
    while (file.has_extension() && has_file_ending(file.string())) file = file.stem();
    name = plain_name_from(file.string());
  }
  return name.empty() ? "shop" : name;
}

bool names_a_file(const std::string& url) { return has_file_ending(path_of(url)); }

std::string comparable(const std::string& url) {
  std::string text = bare_authority(url) + http::path_and_query_of(url);
  if (text.ends_with('/')) text.pop_back();
  return text;
}

bool is_same_site(const std::string& url, const std::string& other) {
  if (http::origin_of(url).empty()) return false;
  const std::string one = '.' + bare_authority(url);
  const std::string two = '.' + bare_authority(other);
  return one.ends_with(two) || two.ends_with(one);
}

std::string path_of(const std::string& url) {
  const std::string target = http::path_and_query_of(url);
  return target.substr(0, target.find('?'));
}

std::string folder_url(const std::string& url, std::string_view path) {
  std::string folder = cat(url.substr(0, url.find_first_of("/?#", url.find("://") + 3)), path);
  while (folder.ends_with('/')) folder.pop_back();
  return folder;
}

std::string without_tracking(const std::string& url) {
  const std::size_t mark = std::min(url.find('?'), url.size());
  auto parameters = split_any(std::string_view(url).substr(std::min(mark + 1, url.size())), "&");
  std::erase_if(parameters, [](std::string_view parameter) {
    return has_word(SiteWord::kTracking, parameter.substr(0, parameter.find('=')));
  });
  return cat(url.substr(0, mark), parameters.empty() ? "" : "?", join(parameters, "&"));
}

}  // namespace pb::adding
