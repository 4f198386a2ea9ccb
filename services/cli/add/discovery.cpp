#include "services/cli/add/discovery.h"

#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/json/writer.h"
#include "common/infra/runtime/files.h"
#include "services/cli/add/exploration.h"
#include "services/worker/page/page.h"
#include "services/worker/sources/page_fetcher.h"

namespace pb::adding {
namespace {

constexpr std::size_t kSearchesTriedMax = 4;

// Searches as a visitor would, for a page whose search box belongs to a script. WORD is a JSON string.
constexpr std::string_view kTypingScript = R"(
  const pricebusterTyping = setInterval(() => {
    const box = [...document.querySelectorAll("input")].find((input) => ["text", "search"].includes(input.type) &&
      (input.name === "q" || input.closest("[role=search]") ||
       /search|such|cherch|busca|cerca|zoek|szuka/i.test(input.outerHTML)));
    if (!box) return;
    clearInterval(pricebusterTyping);
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(box, WORD);
    box.dispatchEvent(new Event("input", { bubbles: true }));
    setTimeout(() => {
      for (const type of ["keydown", "keypress", "keyup"])
        box.dispatchEvent(new KeyboardEvent(type, { key: "Enter", keyCode: 13, which: 13, bubbles: true }));
      box.form?.requestSubmit();
    }, 50);
  }, 300);)";

// The shop behind the address of an API that has a preset.
std::optional<Platform> platform_at(const std::string& url) {
  const std::string path = path_of(url);
  if (contains(path, "/wp-json"))
    return Platform{"woocommerce", folder_url(url, path.substr(0, path.find("/wp-json")))};
  if (path.ends_with("/graphql")) return Platform{"magento", folder_url(url, path.substr(0, path.rfind('/')))};
  if (path == "/products.json") return Platform{"shopify", folder_url(url, "")};
  return std::nullopt;
}

// Tries the ways of reading one address, from the most exact and cheapest to the least.
class Explorer {
 public:
  Explorer(const Target& target, const std::string& query, const Tester& tester, const Ask& ask)
      : target_(target),
        ask_(ask),
        access_(tester.load_access(feed_draft())),
        visitor_(access_),
        state_{.visitor = visitor_, .tester = tester, .query = query} {}

  Discovery run() {
    std::optional<Trial> found;
    try {
      found = explore();
    } catch (const worker::SourceError& error) {
      state_.note("going on", error.what());
    }
    if (!found) found = std::move(product_);
    if (!found) found = std::move(state_.doubtful);
    return {std::move(found), std::move(state_.tried), state_.site.site_name, state_.found_nothing};
  }

 private:
  Draft feed_draft() const { return Draft().set("kind", "feed").set_typed("source", target_.url); }

  std::optional<Trial> explore() {
    const TimePoint start = Clock::now();
    const std::optional<Reply> reply = open();
    if (!reply) return std::nullopt;
    const bool is_there = worker::is_success(reply->head);
    const std::optional<Platform> named = platform_at(reply->url);
    state_.site = state_.read(*reply);
    if (!reply->html.empty() && worker::is_challenge(reply->html)) {
      state_.note("the address", "the shop answered with a challenge page, which is not solved here");
      return std::nullopt;
    }
    if (auto trial = named ? try_new_platform(*named) : std::nullopt) return trial;
    if (!is_there) state_.note("the address", cat("HTTP ", reply->head.status));
    if (is_there && reply->html.empty()) {
      if (auto trial = try_feed(*reply, Clock::now() - start)) return trial;
    }
    if (names_a_file(typed_url_) && !reply->html.empty() && is_there)
      state_.note("a price list", "it is a web page; the file may need a login");
    const bool is_refused = reply->head.status == 401 || reply->head.status == 403;
    const bool is_front_page = split_any(path_of(reply->url), "/").size() <= 1 && !contains(reply->url, "?");
    if (is_refused || names_a_file(typed_url_) || (reply->html.empty() && is_there && !is_front_page))
      return std::nullopt;
    return is_there ? explore_site(*reply) : explore_without_page();
  }

  // Only the user's own address falls back to http, and only if they named no scheme.
  std::optional<Reply> open() {
    const auto& settings = std::get<config::FeedSettings>(access_.source);
    typed_url_ = settings.source;
    if (contains(typed_url_, "{query}")) {
      typed_searches_ = {{"the given address", typed_url_}};
      typed_url_ = folder_url(typed_url_, "") + '/';
    }
    while (true) {
      try {
        return visitor_.open(http::resolve_url(typed_url_, "").value_or(typed_url_), settings.headers);
      } catch (const worker::PageForbidden& error) {
        state_.note("the address", error.what());
        return std::nullopt;
      } catch (const worker::SourceError& error) {
        state_.note(folder_url(typed_url_, ""), error.what());
        const bool has_answered = error.status != Status::kError && error.status != Status::kTimeout;
        if (!std::exchange(target_.lacks_scheme, false) || has_answered || contains(error.what(), "certificate"))
          return std::nullopt;
      }
      typed_url_.erase(4, 1);
      target_.url.erase(4, 1);
      for (SiteSearch& search : typed_searches_) search.url.erase(4, 1);
    }
  }

  std::optional<Trial> try_feed(const Reply& reply, Duration time_taken) {
    Trial trial{"a price list", feed_draft(), reply.body};
    if (2 * time_taken > access_.policy.timeout) trial.draft.set("timeout_ms", cat(3 * to_millis(time_taken).count()));
    state_.tester.run_for_currency(trial, {.likely = state_.site.currency.likely});
    if (trial.has_products() || trial.wants("encoding")) return trial;
    state_.note("a price list", trial.why_nothing());
    return std::nullopt;
  }

  std::optional<Trial> explore_without_page() {
    const std::vector<std::string> roots = state_.site.roots;
    state_.site.titles.clear();
    for (const std::string& root : roots) {
      if (auto trial = try_all_platforms(root)) return trial;
    }
    state_.site.searches = typed_searches_;
    return try_new_searches();
  }

  std::optional<Trial> explore_site(const Reply& reply) {
    SitePage& site = state_.site;
    site.searches.insert(site.searches.begin(), typed_searches_.begin(), typed_searches_.end());
    if (auto trial = typed_searches_.empty() ? std::nullopt : try_new_searches()) return trial;
    read_as_page(reply, site, false);
    if (product_ && ask_ &&
        to_lower(ask_("This is a product's page. Add the whole (s)hop, or this (p)age alone? [S/p] ")).starts_with('p'))
      return product_;

    if (const auto& shown = product_ ? product_ : list_; shown && shown->currency)
      state_.shown_currency = {*shown->currency, shown->certainty};
    if (auto trial = site.platforms.empty() ? try_all_platforms(site.roots.front()) : try_new_platforms()) return trial;
    if (site.is_shell) learn_from_scripts(reply);
    if (auto search = search_behind(site.url, site.query)) site.searches.push_back(std::move(*search));
    if (auto trial = try_new_searches()) return trial;
    if (auto trial = searches_tried_.empty() ? try_front_page() : std::nullopt) return trial;
    if (product_ && (!site.has_search_box || !searches_tried_.empty())) return product_;
    if (auto trial = try_script_search(reply)) return trial;
    if (product_) return product_;
    if (searches_tried_.empty()) {
      state_.note("a search", "the page has no OpenSearch link, SearchAction or search form");
      for (const std::string& root : std::vector(site.roots)) {
        if (auto trial = list_ ? std::nullopt : try_all_platforms(root)) return trial;
      }
    }
    if (auto trial = try_words_of_user()) return trial;
    return take_page_itself(reply);
  }

  std::optional<Trial> take_page_itself(const Reply& reply) {
    const SitePage& site = state_.site;
    const bool is_front_page = comparable(site.url) == comparable(site.roots.front() + '/');
    // A page without markup shows that it is about a product only by having one price of its own.
    if (!product_ && !list_ && !is_front_page && site.query.empty()) product_ = read_as(true, reply, false);
    if (product_) return product_;
    state_.note("a product's page", "it shows no price of its own");
    // The few products on the front page of a shop with a search would pass for its whole range.
    return state_.doubtful || (is_front_page && !searches_tried_.empty()) ? std::nullopt : list_;
  }

  // Keeps the page itself as a last resort: one product, or a list of them.
  void read_as_page(const Reply& reply, const SitePage& page, bool is_rendered) {
    if (!page.query.empty() || (!page.is_product && page.titles.size() < 2)) return;
    (page.is_product ? product_ : list_) = read_as(page.is_product, reply, is_rendered);
  }

  std::optional<Trial> read_as(bool is_product, const Reply& reply, bool is_rendered) const {
    const std::string url = without_tracking(state_.site.url);
    Trial trial{is_product ? "one product's page" : "a page that lists products", Draft().set("kind", "html"),
                reply.body};
    if (is_product) {
      trial.draft.set_list("pages", url);
      trial.remarks.emplace_back("Only this product is read. Put the addresses of others into `pages`.");
    } else {
      trial.draft.set("url", replace_all(replace_all(url, "{", "%7B"), "}", "%7D"));
      trial.remarks.emplace_back("No search was found that works, so every search reads this list, up to three pages.");
    }
    if (is_rendered) trial.draft.set_true("render");
    state_.tester.run_for_currency(trial, state_.site.currency);
    return trial.has_products() ? std::optional(std::move(trial)) : std::nullopt;
  }

  void learn_from_scripts(const Reply& reply) {
    if (std::exchange(has_rendered_, true)) return;
    const auto built = state_.render(reply);
    if (!built) return;
    const SitePage page = state_.read(*built);
    state_.learn_from(page);
    if (!product_ && !list_) read_as_page(*built, page, true);
  }

  std::optional<Trial> try_new_platform(const Platform& platform) {
    if (has(platforms_tried_, platform)) return std::nullopt;
    platforms_tried_.push_back(platform);
    return try_platform(state_, platform);
  }

  std::optional<Trial> try_new_platforms() {
    for (const Platform& platform : std::vector(state_.site.platforms)) {
      if (auto trial = try_new_platform(platform)) return trial;
    }
    return std::nullopt;
  }

  // A theme may leave no trace of the software behind it.
  std::optional<Trial> try_all_platforms(const std::string& root) {
    for (const char* preset : {"woocommerce", "shopify", "magento"}) {
      if (auto trial = try_new_platform({preset, root})) return trial;
    }
    return std::nullopt;
  }

  std::optional<Trial> try_new_searches() {
    SitePage& site = state_.site;
    for (std::size_t i = 0; searches_tried_.size() < kSearchesTriedMax; ++i) {
      if (i == site.searches.size()) read_open_search_description();
      if (i == site.searches.size()) break;
      const SiteSearch search = site.searches[i];
      if (std::ranges::any_of(searches_tried_, [&](const SiteSearch& tried) {
            return tried.url == search.url && tried.body == search.body;
          }))
        continue;
      searches_tried_.push_back(search);
      if (auto trial = try_search(state_, search)) return trial;
    }
    return std::nullopt;
  }

  void read_open_search_description() {
    SitePage& site = state_.site;
    if (site.open_search_url.empty() || std::exchange(has_read_open_search_, true)) return;
    const auto reply = state_.fetch("its OpenSearch description", site.open_search_url);
    if (!reply) return;
    auto search = read_open_search(read_file(reply->body.path(), kReplyBytesMax).value_or(""), reply->url);
    if (search && is_same_site(search->url, site.url)) {
      site.searches.push_back(std::move(*search));
    } else {
      state_.note("its OpenSearch description", "it names no page of results at this site");
    }
  }

  std::optional<Trial> try_front_page() {
    const SitePage& site = state_.site;
    const auto root = std::ranges::find_if(
        site.roots, [&](const std::string& url) { return comparable(url + '/') != comparable(site.url); });
    const auto reply = root == site.roots.end() ? std::nullopt : state_.fetch("its front page", *root + '/');
    if (!reply) return std::nullopt;
    state_.learn_from(state_.read(*reply));
    auto trial = try_new_platforms();
    return trial ? trial : try_new_searches();
  }

  std::optional<Trial> try_script_search(const Reply& reply) {
    if (!state_.site.has_scripts) return std::nullopt;
    const bool knew_no_product = state_.site.titles.empty();
    learn_from_scripts(reply);
    // The products that the scripts show give better words to search for.
    if (knew_no_product && !state_.site.titles.empty() && state_.found_nothing) searches_tried_.clear();
    if (auto trial = try_new_searches()) return trial;
    if (!state_.site.has_search_box) return std::nullopt;
    const std::string word = state_.words().front().empty() ? "lamp" : state_.words().front();
    std::string quoted;
    json::append_escaped(quoted, word);
    const auto results =
        state_.render(reply, replace_all(kTypingScript, "WORD", cat('"', replace_all(quoted, "<", " "), '"')));
    auto search = results && is_same_site(results->url, reply.url) ? search_behind(results->url, word) : std::nullopt;
    if (!search) return std::nullopt;
    search->origin = "its search box";
    state_.site.searches.push_back(std::move(*search));
    return try_new_searches();
  }

  // The searches may work, and only have had nothing for the words that were guessed.
  std::optional<Trial> try_words_of_user() {
    if (!ask_ || !state_.found_nothing || !state_.query.empty()) return std::nullopt;
    state_.query = tidy(ask_("Its search gave no offers so far. Name something that the shop sells: "));
    if (state_.query.empty()) return std::nullopt;
    visitor_.allow_more();
    searches_tried_.clear();
    platforms_tried_.clear();
    auto trial = try_new_platforms();
    return trial ? trial : try_new_searches();
  }

  Target target_;
  const Ask& ask_;
  const config::Retailer access_;
  Visitor visitor_;
  Exploration state_;
  // With the values of its variables.
  std::string typed_url_;
  std::vector<SiteSearch> typed_searches_;
  std::vector<Platform> platforms_tried_;
  std::vector<SiteSearch> searches_tried_;
  std::optional<Trial> product_;
  std::optional<Trial> list_;
  bool has_rendered_ = false;
  bool has_read_open_search_ = false;
};

}  // namespace

Discovery discover(const Target& target, const std::string& query, const Tester& tester, const Ask& ask) {
  return Explorer(target, query, tester, ask).run();
}

}  // namespace pb::adding
