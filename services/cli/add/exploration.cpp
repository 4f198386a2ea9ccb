#include "services/cli/add/exploration.h"

#include "common/infra/base/text.h"
#include "services/worker/page/page.h"

namespace pb::adding {
namespace {

constexpr std::size_t kPagesBrowsedMax = 2;
constexpr std::size_t kWordsOfOneKindMax = 2;

void add_search_words(const std::vector<std::string>& texts, std::vector<std::string>& words) {
  for (const std::string& text : texts) {
    std::string word = search_word_in(text);
    if (!word.empty() && !has(words, word) && words.size() < kWordsOfOneKindMax) words.push_back(std::move(word));
  }
}

}  // namespace

void Exploration::note(std::string_view what, std::string_view why) {
  if (std::string line = cat(what, ": ", why); !has(tried, line)) tried.push_back(std::move(line));
}

std::optional<Reply> Exploration::fetch(std::string_view what, http::Fetch fetch) {
  try {
    Reply reply = visitor.fetch(std::move(fetch));
    if (worker::is_success(reply.head)) return reply;
    const bool is_challenge = !reply.html.empty() && worker::is_challenge(reply.html);
    note(what, is_challenge ? "the shop answered with a challenge page" : cat("HTTP ", reply.head.status));
  } catch (const Visitor::Stopped&) {
    throw;
  } catch (const worker::SourceError& error) {
    note(what, error.what());
  }
  return std::nullopt;
}

std::optional<Reply> Exploration::fetch(std::string_view what, const std::string& url) {
  return fetch(cat(what, ' ', path_of(url)), http::Fetch{.url = url, .headers = visitor.headers()});
}

std::optional<Reply> Exploration::render(const Reply& page, std::string_view script) {
  if (lacks_chromium) return std::nullopt;
  const std::string what = cat("the scripts of ", path_of(page.url));
  try {
    Reply built = visitor.render(page, script);
    if (!built.script_error.empty()) note(what, built.script_error);
    return built;
  } catch (const Visitor::Stopped&) {
    throw;
  } catch (const worker::SourceError& error) {
    lacks_chromium = contains(error.what(), "Chromium");
    note(what, error.what());
    return std::nullopt;
  }
}

void Exploration::learn_from(const SitePage& page) {
  const auto append = [](auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
  append(site.searches, page.searches);
  append(site.platforms, page.platforms);
  append(site.titles, page.titles);
  append(site.links, page.links);
  append(site.link_texts, page.link_texts);
  site.has_search_box = site.has_search_box || page.has_search_box;
  if (site.open_search_url.empty()) site.open_search_url = page.open_search_url;
  if (site.site_name.empty()) site.site_name = page.site_name;
  if (!site.currency.stated) site.currency.stated = page.currency.stated;
  if (!site.currency.likely) site.currency.likely = page.currency.likely;
}

std::vector<std::string> Exploration::words() {
  if (!query.empty()) return {query};
  std::vector<std::string> found;
  if (!site.query.empty()) found.push_back(site.query);
  if (found.empty() && !std::exchange(has_browsed, true)) {
    for (std::size_t i = 0; i < std::min(site.links.size(), kPagesBrowsedMax) && site.titles.empty(); ++i) {
      if (const auto page = fetch("the page", site.links[i])) learn_from(read(*page));
    }
  }
  add_search_words(site.titles, found);
  if (!site.titles.empty() && !found.empty()) return found;
  add_search_words(site.link_texts, found);
  // Many searches list everything for no word, or for a common letter.
  found.insert(found.end(), {"", "e", "a"});
  return found;
}

}  // namespace pb::adding
