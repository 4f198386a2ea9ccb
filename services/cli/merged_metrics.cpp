#include "services/cli/merged_metrics.h"

#include "common/infra/base/text.h"

namespace pb::cli {
namespace {

std::string with_process_label(std::string_view sample, std::string_view process) {
  if (process.empty()) return std::string(sample);
  const std::string_view series = sample.substr(0, sample.rfind(' '));
  const bool has_labels = series.ends_with('}');
  return cat(series.substr(0, series.size() - (has_labels ? 1 : 0)), has_labels ? ',' : '{', "process=\"", process,
             "\"}", sample.substr(series.size()));
}

}  // namespace

void MergedMetrics::add(std::string_view page, std::string_view process) {
  Family* family = nullptr;
  for (const std::string_view line : split_any(page, "\n")) {
    if (line.starts_with("# ")) {
      family = &families_[std::string(split(line, ' ').at(2))];
      (line.starts_with("# HELP") ? family->help : family->type) = cat(line, '\n');
    } else if (family != nullptr) {
      family->samples += with_process_label(line, process) + '\n';
    }
  }
}

std::string MergedMetrics::render() const {
  std::string page;
  for (const auto& [name, family] : families_) page += cat(family.help, family.type, family.samples);
  return page;
}

}  // namespace pb::cli
