#include "services/cli/basket.h"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

#include "common/domain/basket/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "services/cli/api_client.h"
#include "services/cli/basket_text.h"
#include "services/cli/commands.h"
#include "services/lib/basket/basket_csv.h"

namespace pb::cli {
namespace {

std::string read_list(const std::string& file) {
  if (file != "-") {
    auto bytes = read_file(file, kHttpBodyBytesMax);
    if (!bytes) throw UsageError(bytes.error().message);
    return std::move(*bytes);
  }
  std::string bytes(kHttpBodyBytesMax + 1, '\0');
  bytes.resize(static_cast<std::size_t>(std::cin.read(bytes.data(), std::ssize(bytes)).gcount()));
  if (bytes.size() > kHttpBodyBytesMax) throw UsageError(cat("the list is longer than ", kHttpBodyBytesMax, " bytes"));
  return bytes;
}

// The front end knows a workbook by its bytes.
std::string type_of_list(const std::string& file) {
  const std::string extension = to_lower(std::filesystem::path(file).extension().string());
  if (extension == ".json") return "application/json";
  return is_one_of(extension, {".csv", ".tsv"}) ? "text/csv" : "text/plain";
}

void show_basket_progress(std::string_view data) {
  if (const auto progress = json::parse(data)) std::cerr << kClearLine << basket_progress_text(progress->root());
}

void write_out(const std::filesystem::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << content).flush())
    throw std::runtime_error(cat("cannot write ", path.string(), ": ", last_system_error()));
}

// Files of an earlier plan are not the program's to delete, but must not be taken for orders of this one.
void warn_of_other_tables(const std::filesystem::path& folder, const std::set<std::string>& written) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".csv" && !written.contains(entry.path().filename().string()))
      std::cerr << "pricebuster: " << entry.path().string() << " is no order of this plan\n";
  }
}

void write_orders(const BasketFlags& flags, json::Value result, std::string_view result_text) {
  const std::filesystem::path folder = flags.out;
  std::set<std::string> written;
  for (const json::Value order : result["orders"]) {
    const std::string_view retailer = order["retailer"].text();
    if (!is_plain_name(retailer)) throw std::runtime_error("the answer names a retailer that cannot name a file");
    // A retailer that sells in two currencies gets two orders.
    std::string name = cat(retailer, ".csv");
    std::error_code missing;
    if (written.contains(name) || std::filesystem::equivalent(folder / name, flags.file, missing))
      name = cat(retailer, '-', Currency::parse(order["goods"]["currency"].text()).value().code(), ".csv");
    write_out(folder / name, basket::order_csv(result, order));
    written.insert(name);
  }
  write_out(folder / "list.json", nlohmann::ordered_json::parse(result_text).at("list").dump(2) + '\n');
  warn_of_other_tables(folder, written);
}

}  // namespace

int run_basket(const BasketFlags& flags) {
  const bool shows_progress = isatty(STDERR_FILENO) != 0;
  http::Fetch fetch =
      api_request(flags.url, flags.api_key, shows_progress ? "/v1/basket/stream" : "/v1/basket", flags.parameters);
  fetch.method = "POST";
  fetch.body = read_list(flags.file);
  fetch.headers.emplace_back("Content-Type", type_of_list(flags.file));
  // A saved list may hold a deadline of its own.
  fetch.deadline += Millis(basket::kBasketDeadlineMsMax);
  if (!flags.out.empty()) std::filesystem::create_directories(flags.out);
  const std::string body =
      shows_progress ? fetch_result_event(std::move(fetch), show_basket_progress) : fetch_body(std::move(fetch));
  const auto result = json::parse(body);
  if (!result || !result->root()["orders"].is(json::Type::kArray))
    throw std::runtime_error("the answer is no basket; is --url a Price Buster front end?");
  std::cout << (flags.json ? body + '\n' : basket_text(result->root()));
  if (!flags.out.empty()) write_orders(flags, result->root(), body);
  return kDone;
}

}  // namespace pb::cli
