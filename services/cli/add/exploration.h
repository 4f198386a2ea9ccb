#pragma once

#include <string>
#include <vector>

#include "services/cli/add/discovery.h"
#include "services/cli/add/visitor.h"

namespace pb::adding {

// The state of one look at a site, which its steps share.
struct Exploration {
  Visitor& visitor;
  const Tester& tester;
  // The page that the user named, with what other pages have added to it.
  SitePage site;
  // The user's words to search for; else empty.
  std::string query;
  std::vector<std::string> tried;
  // It has products, but nothing shows that they are what was asked for. It is taken if all else fails.
  std::optional<Trial> doubtful;
  // Of the prices on that page.
  std::optional<std::pair<Currency, Certainty>> shown_currency;
  // A search or API answered, but had no offer for the words tried.
  bool found_nothing = false;
  bool has_browsed = false;
  bool lacks_chromium = false;

  void note(std::string_view what, std::string_view why);
  // These note a failure under `what`, and then give nothing. They throw only Visitor::Stopped.
  std::optional<Reply> fetch(std::string_view what, http::Fetch fetch);
  std::optional<Reply> fetch(std::string_view what, const std::string& url);
  std::optional<Reply> render(const Reply& page, std::string_view script = {});

  SitePage read(const Reply& page) const { return read_site_page(page.html, page.url, tester.given_currency()); }
  // Takes over what a further page of the site tells.
  void learn_from(const SitePage& page);
  // Words that the shop's search is likely to find, the best first. It may look at a page or two for them.
  std::vector<std::string> words();
};

// Asks the platform's API for products.
std::optional<Trial> try_platform(Exploration& exploration, const Platform& platform);

// Searches for a few words, without Chromium and then with it.
std::optional<Trial> try_search(Exploration& exploration, const SiteSearch& search);

}  // namespace pb::adding
