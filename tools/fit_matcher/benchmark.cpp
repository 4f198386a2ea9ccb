#include "tools/fit_matcher/benchmark.h"

#include <csv.h>

#include <cmath>
#include <map>
#include <set>
#include <stdexcept>

#include "common/infra/base/hash.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "services/worker/index/terms.h"

namespace pb::fitting {
namespace {

// The labelled pairs alone hold too few of the near misses that a search of a whole catalogue meets.
constexpr std::size_t kLookAlikesPerQuery = 12;

using Row = std::vector<std::string>;
using Titles = std::map<std::string, matching::Title>;

// Without the header.
std::vector<Row> read_rows(const std::string& path) {
  const auto text = read_file(path, kFeedBytesMax);
  if (!text) throw std::runtime_error(text.error().message);
  std::vector<Row> rows(1);
  const auto on_cell = [](void* cell, std::size_t size, void* out) {
    static_cast<std::vector<Row>*>(out)->back().emplace_back(static_cast<const char*>(cell), size);
  };
  const auto on_row = [](int, void* out) { static_cast<std::vector<Row>*>(out)->emplace_back(); };
  csv_parser parser{};
  csv_init(&parser, CSV_APPEND_NULL);
  csv_parse(&parser, text->data(), text->size(), on_cell, on_row, &rows);
  csv_fini(&parser, on_cell, on_row, &rows);
  csv_free(&parser);
  if (rows.size() < 3) throw std::runtime_error(path + " has no rows");
  return {rows.begin() + 1, rows.end() - 1};
}

Titles read_titles(const std::string& path, const matching::Lexicon& lexicon) {
  Titles titles;
  for (const Row& row : read_rows(path)) titles.try_emplace(row.at(0), lexicon, row.at(1), row.at(2), row.at(3));
  return titles;
}

class LookAlikes {
 public:
  explicit LookAlikes(const Titles& offers) {
    for (const auto& [id, title] : offers) {
      for (const worker::Term term : worker::terms_of(title)) rows_with_[term].push_back(ids_.size());
      ids_.push_back(id);
    }
  }

  // The offers that share most of the query's rare words.
  std::vector<std::string> of(const matching::Title& query) {
    std::vector<std::pair<double, std::size_t>> weighed(ids_.size());
    for (std::size_t row = 0; row < ids_.size(); ++row) weighed[row].second = row;
    for (const worker::Term term : worker::terms_of(query)) {
      const std::vector<std::size_t>& rows = rows_with_[term];
      const double weight = std::log(1 + (static_cast<double>(ids_.size()) / static_cast<double>(rows.size() + 1)));
      for (const std::size_t row : rows) weighed[row].first -= weight;
    }
    const std::size_t count = std::min(kLookAlikesPerQuery, weighed.size());
    std::partial_sort(weighed.begin(), weighed.begin() + static_cast<std::ptrdiff_t>(count), weighed.end());
    std::vector<std::string> found(count);
    for (std::size_t i = 0; i < count; ++i) found[i] = ids_[weighed[i].second];
    return found;
  }

 private:
  std::vector<std::string> ids_;
  std::map<worker::Term, std::vector<std::size_t>> rows_with_;
};

}  // namespace

std::vector<Example> read_benchmark(const std::string& folder, const matching::Lexicon& lexicon) {
  const Titles queries = read_titles(folder + "/queries.csv", lexicon);
  const Titles offers = read_titles(folder + "/catalogue.csv", lexicon);
  std::vector<Example> examples;
  std::set<std::pair<std::string, std::string>> seen;
  const auto add = [&](const std::string& query, const std::string& offer, bool is_match, bool is_labelled) {
    if (!seen.emplace(query, offer).second) return;
    const matching::Comparison comparison(queries.at(query), offers.at(offer));
    examples.push_back({gather_evidence(comparison), is_match, is_labelled, stable_hash(query)});
  };

  std::set<std::string> matched;
  for (const Row& pair : read_rows(folder + "/pairs.csv")) {
    add(pair.at(0), pair.at(1), pair.at(2) == "1", true);
    if (pair.at(2) == "1") matched.insert(pair.at(0));
  }
  LookAlikes look_alikes(offers);
  for (const std::string& query : matched) {
    for (const std::string& offer : look_alikes.of(queries.at(query))) add(query, offer, false, false);
  }
  return examples;
}

}  // namespace pb::fitting
