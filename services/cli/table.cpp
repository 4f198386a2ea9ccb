#include "services/cli/table.h"

#include <algorithm>

#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::cli {
namespace {

bool steers(char32_t c) {
  const bool is_control = c < 0x20 || (c >= 0x7f && c <= 0x9f);
  const bool breaks_or_turns_line = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  return is_control || breaks_or_turns_line;
}

std::string shorten(std::string text, std::size_t width_max) {
  if (display_width(text) <= width_max) return text;
  std::size_t width = 0;
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); kept = at) {
    next_character(text, at);
    width += display_width(std::string_view(text).substr(kept, at - kept));
    if (width >= width_max) break;
  }
  return text.substr(0, kept) + "…";
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    append_character(shown, steers(character) ? U' ' : character);
  }
  return shown;
}

void Table::add(std::vector<std::string> cells) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    cells.at(i) = shorten(printable(cells.at(i)), columns_[i].width_max);
    if (!cells[i].empty())
      widths_[i] = std::max({widths_[i], display_width(cells[i]), display_width(columns_[i].heading)});
  }
  rows_.push_back(std::move(cells));
}

std::string Table::render() const {
  std::string out;
  const auto write_row = [&](const auto& cell_at) {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (widths_[i] == 0) continue;
      const std::string& cell = cell_at(i);
      const std::string padding(widths_[i] - display_width(cell), ' ');
      out += columns_[i].aligns_right ? cat(padding, cell, "  ") : cat(cell, padding, "  ");
    }
    out.erase(out.find_last_not_of(' ') + 1) += '\n';
  };
  if (!rows_.empty()) write_row([&](std::size_t i) -> const std::string& { return columns_[i].heading; });
  for (const auto& row : rows_) write_row([&](std::size_t i) -> const std::string& { return row[i]; });
  return out;
}

}  // namespace pb::cli
