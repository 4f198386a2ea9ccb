#pragma once

#include "services/lib/compare/comparison.h"

namespace pb::compare {

enum class ReportFormat : std::uint8_t { kCsv, kXlsx };

// The bytes of the report. Sure comparisons come first, by falling gap.
Result<std::string> write_report(std::vector<Comparison> comparisons, ReportFormat format);

}  // namespace pb::compare
