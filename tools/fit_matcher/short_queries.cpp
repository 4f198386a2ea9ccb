// Measures the matcher's rules on grocers' catalogues: whether staples are won by that kind of thing, and whether a
// shop's own titles find themselves.
#include <deque>
#include <iostream>
#include <regex>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/runtime/files.h"
#include "services/worker/index/catalogue.h"
#include "tools/fit_matcher/benchmark.h"

namespace pb::fitting {
namespace {

constexpr std::string_view kShortQueriesUsage = "usage: measure_short_queries STAPLES.tsv CATALOGUE.csv...";
constexpr std::size_t kTitlesPerShop = 700;

// The cheapest match for one piece, as a search of these shops finds it.
std::optional<Offer> winner_of(const std::string& q, std::span<const worker::Catalogue* const> shops,
                               const matching::Lexicon& lexicon) {
  const matching::Matcher matcher(lexicon, {q});
  std::vector<Offer> offers;
  std::deque<matching::Judgement> judgements;
  std::vector<const matching::Judgement*> all;
  for (const worker::Catalogue* shop : shops) {
    RetailerReply reply;
    shop->search({q}, reply);
    for (matching::Judgement& each : judge_reply(matcher, reply))
      all.push_back(&judgements.emplace_back(std::move(each)));
    std::ranges::move(reply.offers, std::back_inserter(offers));
  }
  const std::vector<matching::Match> matches = matching::settle_matches(all);
  std::optional<Offer> winner;
  for (std::size_t i = 0; i < offers.size(); ++i) {
    if (matches[i].is_same_product() && (!winner || offers[i].price < winner->price)) winner = offers[i];
  }
  return winner;
}

void measure_staples(const std::string& path, std::span<const worker::Catalogue* const> shops,
                     const matching::Lexicon& lexicon) {
  const auto text = read_file(path, kMiB);
  if (!text) throw std::runtime_error(text.error().message);
  std::map<std::string, std::map<std::string_view, int>> tallies;
  const auto measure = [&](const std::vector<std::string_view>& cells, std::span<const worker::Catalogue* const> asked,
                           std::string_view where) {
    const auto winner = winner_of(std::string(cells.at(1)), asked, lexicon);
    const auto fits = [&](std::string_view pattern) {
      return std::regex_search(winner->title, std::regex(pattern.begin(), pattern.end(), std::regex::icase));
    };
    std::string_view outcome = "no winner";
    if (winner) outcome = fits(cells.at(2)) && !fits(cells.at(3)) ? "right" : "another kind";
    ++tallies[cat(cells[0], where)][outcome];
    if (outcome != "right")
      std::cout << cells[0] << where << ": " << cells[1] << ": " << (winner ? winner->title : "no winner") << '\n';
  };
  for (const std::string_view line : split_any(*text, "\n")) {
    if (line.starts_with('#')) continue;
    measure(split(line, '\t'), shops, ", all shops");
    for (std::size_t shop = 0; shop < shops.size(); ++shop)
      measure(split(line, '\t'), shops.subspan(shop, 1), ", each shop alone");
  }
  for (const auto& [half, tally] : tallies) {
    std::cout << "Staples, " << half;
    for (const auto& [outcome, count] : tally) std::cout << "; " << outcome << ' ' << count;
    std::cout << '\n';
  }
}

void measure_short_queries(std::span<char*> arguments) {
  if (arguments.size() < 3) throw std::runtime_error(std::string(kShortQueriesUsage));
  const auto lexicon = matching::Lexicon::load();
  std::deque<worker::Catalogue> catalogues;
  std::vector<const worker::Catalogue*> shops;
  std::size_t asked = 0;
  std::size_t found = 0;
  for (const char* path : arguments.subspan(2)) {
    const std::vector<Offer> offers = read_catalogue(path);
    worker::Catalogue& catalogue = catalogues.emplace_back(*lexicon);
    for (const Offer& offer : offers) catalogue.add(offer);
    catalogue.seal();
    shops.push_back(&catalogue);
    for (std::size_t row = 0; row < offers.size(); row += 1 + (offers.size() / kTitlesPerShop), ++asked) {
      const std::string& title = offers[row].title;
      const auto winner = winner_of(title, std::span(shops).last(1), *lexicon);
      if (winner && name_key(winner->title) == name_key(title)) {
        ++found;
      } else {
        std::cout << "own title: " << title << ": " << (winner ? winner->title : "no winner") << '\n';
      }
    }
  }
  measure_staples(arguments[1], shops, *lexicon);
  std::cout << "Own titles that win in their shop: " << found << " of " << asked << '\n';
}

}  // namespace
}  // namespace pb::fitting

int main(int count, char** arguments) try {
  pb::fitting::measure_short_queries(std::span(arguments, static_cast<std::size_t>(count)));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
