#include "common/infra/base/text.h"
#include "common/infra/json/json.h"
#include "common/infra/runtime/files.h"
#include "services/cli/add/exploration.h"
#include "services/worker/fetch/request_template.h"

namespace pb::adding {
namespace {

std::string_view platform_name(std::string_view preset) {
  if (preset == "woocommerce") return "WooCommerce";
  return preset == "shopify" ? "Shopify" : "Magento";
}

std::optional<Currency> currency_in_json(const std::optional<Reply>& reply) {
  if (!reply) return std::nullopt;
  const auto document = json::parse(read_file(reply->body.path(), kReplyBytesMax).value_or(""));
  return document ? Currency::parse(document->root()["currency"].text()) : std::nullopt;
}

// Shopify's list of products names no currency.
void find_shopify_currency(Exploration& exploration, const Platform& platform, Trial& trial) {
  const SitePage& site = exploration.site;
  CurrencyClues clues{site.is_converted ? std::nullopt : site.currency.stated, site.currency.likely};
  for (const char* path : {"/meta.json", "/cart.js"}) {
    if (!clues.stated) clues.stated = currency_in_json(exploration.fetch("its currency in", platform.url + path));
  }
  Certainty certainty = site.is_converted ? Certainty::kGuessed : Certainty::kKnown;
  if (const auto shown = exploration.shown_currency; !clues.stated && shown) {
    clues.stated = shown->first;
    certainty = std::max(certainty, shown->second);
  }
  if (!clues.stated) {
    // The page of one of its products shows the currency.
    Trial priced = trial;
    priced.draft.set("currency", kEuro.code());
    exploration.tester.run(priced);
    const std::string url = priced.run.offers.empty() ? "" : priced.run.offers.front().url;
    if (const auto page = is_same_site(url, platform.url) ? exploration.fetch("its currency on", url) : std::nullopt) {
      Trial product{.draft = Draft().set("kind", "html").set_list("pages", url), .sample = page->body};
      exploration.tester.run_for_currency(product, exploration.read(*page).currency);
      if (product.certainty != Certainty::kUnknown) clues.stated = product.currency;
      certainty = std::max(certainty, product.certainty);
    }
  }
  exploration.tester.run_for_currency(trial, clues);
  if (clues.stated) trial.certainty = certainty;
}

}  // namespace

std::optional<Trial> try_platform(Exploration& exploration, const Platform& platform) {
  Draft draft;
  draft.set("preset", platform.preset).set("url", platform.url);
  if (!platform.path.empty()) draft.set("path", platform.path);
  const config::Retailer retailer = exploration.tester.load_access(draft);
  const auto& settings = std::get<config::JsonSettings>(retailer.source);
  const std::string what = cat(platform_name(platform.preset), " at ", path_of(settings.request.url));

  // Only once the API has answered is it worth looking for words.
  std::vector<std::string> words = {exploration.query};
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Query query{.q = words[i]};
    const auto reply =
        exploration.fetch(what, worker::ShopQuery(settings.request, query).fetch(0, settings.paging.page_size));
    if (!reply) return std::nullopt;
    Trial trial{cat("a ", platform_name(platform.preset), " shop"), draft, reply->body, words[i]};
    exploration.tester.run(trial);
    if (trial.has_products() && settings.catalogue && !trial.currency) {
      find_shopify_currency(exploration, platform, trial);
    } else if (trial.has_products()) {
      exploration.tester.run_for_currency(trial, exploration.site.currency);
    }
    if (const auto shown = exploration.site.currency.stated; shown && trial.currency && shown != trial.currency) {
      trial.remarks.push_back(cat("Its pages are in ", shown->code(), ", but its API answers in ",
                                  trial.currency->code(), ", perhaps for another country's store."));
    }
    if (trial.has_products()) return trial;
    exploration.note(what, reply->html.empty() ? trial.why_nothing() : "it is a web page");
    const bool is_the_api = !trial.run.error || contains(trial.run.error->what(), "the shop reports");
    if (!is_the_api || settings.catalogue) break;
    if (i > 0) continue;
    exploration.found_nothing = true;
    for (std::string& word : exploration.words()) {
      if (!has(words, word)) words.push_back(std::move(word));
    }
  }
  return std::nullopt;
}

}  // namespace pb::adding
