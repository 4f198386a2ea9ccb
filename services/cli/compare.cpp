#include <unistd.h>

#include <filesystem>
#include <iostream>

#include "common/config/setting.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"
#include "services/cli/api_client.h"
#include "services/cli/rival_search.h"
#include "services/cli/settings.h"
#include "services/cli/table.h"
#include "services/lib/compare/report.h"
#include "services/worker/dry_run.h"

namespace pb::cli {
namespace {

namespace fs = std::filesystem;
using RetailerCurrencies = std::map<std::string, std::optional<Currency>>;

compare::ReportFormat format_of_report(const CompareFlags& flags) {
  const fs::path report = fs::absolute(flags.report);
  const std::string extension = to_lower(report.extension().string());
  if (!is_one_of(extension, {".csv", ".xlsx"})) throw UsageError("--out must end in .csv or .xlsx");
  std::error_code error;
  if (fs::equivalent(report, flags.catalogue, error)) throw UsageError("--out must not be the catalogue itself");
  // This is found out now, and not after an hour of searching.
  if (access(report.parent_path().c_str(), W_OK) != 0)
    throw UsageError(cat("cannot write in ", report.parent_path().string(), ": ", last_system_error()));
  return extension == ".csv" ? compare::ReportFormat::kCsv : compare::ReportFormat::kXlsx;
}

std::vector<std::string> rivals_among(const RetailerCurrencies& known, const std::vector<std::string>& left_out) {
  for (const std::string& name : left_out) {
    if (!known.contains(name)) throw UsageError(cat("--except names the unknown retailer ", quote(name)));
  }
  std::vector<std::string> rivals;
  for (const auto& [name, currency] : known) {
    if (!has(left_out, name)) rivals.push_back(name);
  }
  if (rivals.empty()) throw UsageError("the front end has no other retailer to compare with");
  return rivals;
}

// Of prices that name none: the flag's, else the one that all retailers share.
std::optional<Currency> currency_of_catalogue(const CompareFlags& flags, const RetailerCurrencies& known) {
  if (!flags.currency.empty()) {
    if (!Currency::parse(flags.currency)) throw UsageError("--currency must be a currency code such as EUR");
    return Currency::parse(flags.currency);
  }
  const std::optional<Currency> first = known.begin()->second;
  return std::ranges::all_of(known, [&](const auto& each) { return each.second == first; }) ? first : std::nullopt;
}

worker::DryRun read_catalogue(const std::string& path, std::optional<Currency> currency) {
  config::Config settings{.running = {"catalogue"}};
  settings.retailers.push_back({.name = "catalogue",
                                .source = config::FeedSettings{.source = fs::absolute(path)},
                                .terms = {.currency = currency}});
  worker::DryRun run = worker::dry_run(settings, settings.retailers.front(), load_lexicon(settings), {}, "");
  if (run.error) throw std::runtime_error(cat(path, ": ", run.error->what()));
  std::erase_if(run.offers, [](const Offer& offer) { return !offer.price; });
  if (run.offers.empty()) {
    const std::string why = run.reading.notes.why_nothing();
    throw std::runtime_error(cat(path, ": ", why.empty() ? "it has no product with a price" : why,
                                 currency ? "" : " (--currency names the currency of bare prices)"));
  }
  return run;
}

void print_summary(const CompareFlags& flags, const RivalResults& results, const worker::Notes& notes) {
  std::vector<std::string> counts;
  for (const std::string_view name : compare::kStandingNames.all) {
    const auto count = std::ranges::count(results.comparisons, name,
                                          [](const auto& each) { return compare::kStandingNames[each.standing]; });
    if (count > 0) counts.push_back(cat(count, ' ', replace_all(name, "_", " ")));
  }
  std::cout << "Compared " << results.comparisons.size() << " products: " << join(counts, ", ") << ".\nWrote "
            << printable(flags.report) << '\n';
  if (notes.rejected.count > 0)
    std::cerr << "Some rows of the catalogue were left out: " << printable(notes.summary_of_rejections()) << '\n';
  for (const auto& [name, problem] : results.failures)
    std::cerr << printable(cat(name, " did not answer for every product (", problem, ')')) << '\n';
}

}  // namespace

int run_compare(const CompareFlags& flags) {
  const compare::ReportFormat format = format_of_report(flags);
  Result<compare::Decisions> decisions = compare::Decisions{};
  if (!flags.decisions.empty()) decisions = compare::Decisions::read(flags.decisions);
  if (!decisions) throw std::runtime_error(decisions.error().message);
  const RetailerCurrencies known = list_retailers(flags);
  std::vector<std::string> rivals = rivals_among(known, flags.left_out);
  const worker::DryRun catalogue = read_catalogue(flags.catalogue, currency_of_catalogue(flags, known));

  const bool is_terminal = isatty(STDERR_FILENO) != 0;
  const RivalResults results =
      search_rivals(flags, catalogue.offers, std::move(rivals), *decisions, [&](std::size_t done) {
        if (is_terminal)
          std::cerr << kClearLine << "Compared " << done << " of " << catalogue.offers.size() << " products";
      });
  if (is_terminal) std::cerr << kClearLine;

  const auto report = compare::write_report(results.comparisons, format);
  if (!report) throw std::runtime_error(report.error().message);
  if (const auto written = replace_file(fs::absolute(flags.report), *report); !written)
    throw std::runtime_error(written.error().message);
  print_summary(flags, results, catalogue.reading.notes);
  return results.failures.empty() ? kDone : kFailed;
}

}  // namespace pb::cli
