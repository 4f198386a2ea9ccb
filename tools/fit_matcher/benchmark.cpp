#include "tools/fit_matcher/benchmark.h"

#include <csv.h>

#include <filesystem>
#include <stdexcept>

#include "common/infra/base/limits.h"
#include "common/infra/runtime/files.h"

namespace pb::fitting {
namespace {

using Row = std::vector<std::string>;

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
  if (rows.size() < 2) throw std::runtime_error(path + " is empty");
  return {rows.begin() + 1, rows.end() - 1};
}

}  // namespace

std::vector<Offer> read_catalogue(const std::string& path) {
  std::vector<Offer> offers;
  for (const Row& row : read_rows(path)) {
    const Decimal price = Decimal::parse(row.at(4)).value_or(Decimal());
    offers.push_back({.id = row.at(0),
                      .title = row.at(1),
                      .brand = row.at(2),
                      .mpn = row.at(3),
                      .price = price.is_positive() ? price : Decimal(100)});
    if (row.size() > 5) offers.back().category = row[5];
  }
  return offers;
}

Benchmark read_benchmark(const std::string& folder) {
  Benchmark benchmark{.name = std::filesystem::canonical(folder).filename(),
                      .catalogue = read_catalogue(folder + "/catalogue.csv")};
  std::map<std::string, Benchmark::Question> questions;
  for (const Row& pair : read_rows(folder + "/pairs.csv")) {
    Benchmark::Question& question = questions[pair.at(0)];
    question.labels[pair.at(1)] = pair.at(2) == "1";
    if (pair.at(2) == "1") question.matches.insert(pair.at(1));
  }
  if (const std::string more = folder + "/more-matches.csv"; std::filesystem::exists(more)) {
    for (const Row& pair : read_rows(more)) {
      if (questions.contains(pair.at(0)) && pair.at(2) == "1") questions[pair.at(0)].matches.insert(pair.at(1));
    }
  }
  for (const Row& row : read_rows(folder + "/queries.csv")) {
    if (questions.contains(row.at(0)))
      questions[row.at(0)].query = {.q = row.at(1), .mpn = row.at(3), .brand = row.at(2)};
  }
  for (auto& [id, question] : questions) benchmark.questions.push_back(std::move(question));
  return benchmark;
}

}  // namespace pb::fitting
