#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "services/cli/add/exploration.h"
#include "services/worker/fetch/request_template.h"
#include "services/worker/page/page.h"

namespace pb::adding {
namespace {

constexpr std::size_t kRendersPerSearchMax = 5;

// Tries one way of searching a site.
class SearchProbe {
 public:
  SearchProbe(Exploration& exploration, const SiteSearch& search)
      : exploration_(exploration), search_(search), what_(cat(search.origin, " at ", path_of(search.url))) {
    draft_.set("kind", "html").set("url", search.url);
    if (!search.body.empty()) draft_.set("method", "POST").set("body", search.body);
  }

  std::optional<Trial> run() {
    const std::vector<std::string> words = exploration_.words();
    std::vector<std::pair<std::string, Reply>> scripted;
    for (const std::string& word : words) {
      const auto reply = renders_ < kRendersPerSearchMax ? ask_for(word) : std::nullopt;
      if (!reply) break;
      if (auto trial = read(*reply, word, draft_)) return trial;
      const SitePage page = exploration_.read(*reply);
      if (!page.has_scripts) continue;
      if (!page.is_shell) {
        scripted.emplace_back(word, *reply);
      } else if (auto trial = read_rendered(*reply, word); trial || exploration_.lacks_chromium) {
        return trial;
      }
    }
    for (const auto& [word, reply] : scripted) {
      if (auto trial = read_rendered(reply, word)) return trial;
    }
    exploration_.found_nothing = exploration_.found_nothing || !searched_.empty();
    if (!searched_.empty()) exploration_.note(what_, cat(why_, " for ", join(searched_, ", ")));
    return std::nullopt;
  }

 private:
  std::optional<Reply> ask_for(const std::string& word) {
    const config::Retailer retailer = exploration_.tester.load(draft_);
    const Query query{.q = word};
    const http::Fetch request = worker::ShopQuery(*retailer.request(), query).fetch();
    auto reply = exploration_.fetch(what_, request);
    if (!reply) return reply;
    searched_.push_back(quote(word));
    // A script may take the query from the part of the address that is not sent.
    if (contains(request.url, "#") && !contains(reply->url, "#"))
      reply->url += request.url.substr(request.url.find('#'));
    return reply;
  }

  std::optional<Trial> read_rendered(const Reply& reply, const std::string& word) {
    const auto built = ++renders_ <= kRendersPerSearchMax ? exploration_.render(reply) : std::nullopt;
    if (!built) return std::nullopt;
    return read(*built, word, Draft(draft_).set_true("render"));
  }

  std::optional<Trial> read(const Reply& reply, const std::string& word, const Draft& draft) {
    const SitePage page = exploration_.read(reply);
    const CurrencyClues& known = exploration_.site.currency;
    const CurrencyClues clues{page.currency.stated ? page.currency.stated : known.stated,
                              page.currency.likely ? page.currency.likely : known.likely};
    Trial trial{cat("a shop, searched through ", search_.origin, draft.has("render") ? " with Chromium" : ""), draft,
                reply.body, word};
    exploration_.tester.run_for_currency(trial, clues);
    if (!trial.has_products() && !trial.run.error) follow_first_result(reply, clues, trial);
    if (!trial.has_products()) {
      why_ = trial.why_nothing();
      return std::nullopt;
    }
    if (search_.has_token)
      trial.remarks.emplace_back("Its search needs a token from the form, which the shop may change one day.");
    if (answers_query(trial)) return trial;
    why_ = "its products are not those searched";
    trial.remarks.push_back(cat("These products do not seem to be results for ", quote(word),
                                ", so the search may not cover the shop. Try it with `pricebuster check`."));
    if (!exploration_.doubtful) exploration_.doubtful = std::move(trial);
    return std::nullopt;
  }

  // A worker reads the pages behind results that show no price, so one of those is the sample.
  void follow_first_result(const Reply& results, const CurrencyClues& clues, Trial& trial) {
    const config::Retailer retailer = exploration_.tester.load(trial.draft);
    const auto links = worker::read_page(results.html, {retailer, results.url, trial.query}).links;
    if (links.empty() || !is_same_site(links.front(), results.url)) return;
    auto page = exploration_.fetch("the result", links.front());
    if (page && trial.draft.has("render")) page = exploration_.render(*page);
    if (!page) return;
    const auto stated = exploration_.read(*page).currency.stated;
    Trial product{trial.description, trial.draft, page->body, trial.query};
    product.product_url = page->url;
    exploration_.tester.run_for_currency(product, {stated ? stated : clues.stated, clues.likely});
    product.remarks.emplace_back("Its results show no prices, so a search also reads the pages of the first five.");
    if (product.has_products()) trial = std::move(product);
  }

  // A site that ignores the query shows what its other pages show.
  bool answers_query(const Trial& trial) const {
    const std::vector<std::string> titles = trial.titles();
    const std::string word = fold(search_word_in(trial.query));
    const auto has_the_word = [&](const std::string& title) { return contains(fold(title), word); };
    if (!word.empty() && std::ranges::all_of(titles, has_the_word)) return true;
    const SitePage& site = exploration_.site;
    return std::ranges::any_of(titles, has_the_word) &&
           (!site.query.empty() || !std::ranges::is_permutation(titles, site.titles));
  }

  Exploration& exploration_;
  const SiteSearch search_;
  const std::string what_;
  Draft draft_;
  std::vector<std::string> searched_;
  std::string why_;
  std::size_t renders_ = 0;
};

}  // namespace

std::optional<Trial> try_search(Exploration& exploration, const SiteSearch& search) {
  return SearchProbe(exploration, search).run();
}

}  // namespace pb::adding
