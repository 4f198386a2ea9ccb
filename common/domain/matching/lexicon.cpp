#include "common/domain/matching/lexicon.h"

#include "common/domain/matching/data.h"
#include "common/domain/money/decimal.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::matching {
namespace {

constexpr std::size_t kCompoundBytesMin = 7;

bool is_noun(Role role) { return role <= Role::kProduct; }

}  // namespace

Result<Lexicon> Lexicon::load() {
  Lexicon lexicon;
  for (const EmbeddedFile& file : matching_data()) {
    if (!file.name.starts_with("words-")) continue;
    if (const auto added = lexicon.add(file.content); !added) return Error{cat(file.name, ':', added.error().message)};
  }
  return lexicon;
}

Result<void> Lexicon::add(std::string_view list) {
  std::optional<Role> section;
  std::size_t number = 0;
  for (const std::string_view raw : split(list, '\n')) {
    const auto fault = [line = ++number](std::string_view what) { return Error{cat(line, ": ", what)}; };
    if (!is_valid_utf8(raw)) return fault("the file must be saved as UTF-8");
    const std::string line = tidy(fold(raw.substr(0, raw.find('#'))));
    if (line.empty()) continue;
    if (line.starts_with('[') && line.ends_with(']')) {
      const std::string_view name = trim(std::string_view(line).substr(1, line.size() - 2));
      section = kSectionNames.find(name);
      if (!section) return fault(cat("unknown section; did you mean [", nearest_name(name, kSectionNames.all), "]?"));
      continue;
    }
    if (!section) return fault("words must follow a section, such as [accessory]");
    for (const std::string_view entry : split_any(line, ",;")) {
      ++last_sense_;
      if (*section != Role::kUnit) {
        for (const std::string_view synonym : split_any(entry, "=")) add_phrase(synonym, *section);
      } else if (!add_unit(entry)) {
        return fault("write a unit like this: kg = 1000 g");
      }
    }
  }
  return {};
}

void Lexicon::add_phrase(std::string_view phrase, Role role) {
  Tokens tokens;
  tokens.append(phrase);
  if (tokens.size() == 0) return;
  for (std::size_t last = 0; last + 1 < tokens.size(); ++last) {
    entries_[std::string(tokens.text(0, last))].starts_longer_phrase = true;
  }
  const std::string spelling(tokens.characters());
  Entry& entry = entries_[spelling];
  entry.role = role;
  entry.sense = last_sense_;
  if (phrase.starts_with('*')) {
    for (const char* plural : {"", "n"}) endings_.emplace_back(spelling + plural, entry);
  }
  if (!is_noun(role)) return;
  for (const char* plural : {"s", "es"}) entries_.try_emplace(spelling + plural, Entry{role, last_sense_});
}

bool Lexicon::add_unit(std::string_view definition) {
  const auto parts = split_any(definition, "= ");
  const auto factor = parts.size() == 3 ? Decimal::parse(parts[1]) : std::nullopt;
  if (!factor || !factor->is_positive()) return false;
  units_[compact(parts[0])] = {stable_hash(parts[2]), factor->approximate()};
  return true;
}

Lexicon::Phrase Lexicon::phrase_at(const Tokens& tokens, std::size_t first) const {
  Phrase longest;
  for (std::size_t last = first; last < tokens.size() && (last == first || tokens[last].gap != Gap::kPause); ++last) {
    const auto found = entries_.find(tokens.text(first, last));
    if (found == entries_.end()) break;
    const Entry& entry = found->second;
    if (entry.role != Role::kNone) longest = {entry.role, entry.sense, last - first + 1};
    if (!entry.starts_longer_phrase) break;
  }
  const std::string_view word = tokens.text(first);
  if (longest.role != Role::kNone || word.size() < kCompoundBytesMin || tokens[first].has_digit) return longest;
  for (const auto& [ending, entry] : endings_) {
    if (word.back() == ending.back() && word.ends_with(ending)) return {entry.role, entry.sense};
  }
  return longest;
}

Role Lexicon::role_of(std::string_view spelling) const {
  const auto found = entries_.find(spelling);
  return found == entries_.end() ? Role::kNone : found->second.role;
}

const Lexicon::Unit* Lexicon::unit(std::string_view spelling) const {
  const auto found = units_.find(spelling);
  return found == units_.end() ? nullptr : &found->second;
}

}  // namespace pb::matching
