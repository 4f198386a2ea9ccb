#include "common/domain/matching/lexicon.h"

#include "common/domain/matching/data.h"
#include "common/domain/money/decimal.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"
#include "common/infra/base/word_list.h"

namespace pb::matching {
namespace {

constexpr std::size_t kCompoundBytesMin = 7;

void describe(Lexicon::Phrase& phrase, Role section, WordKey sense) {
  if (sense != 0) phrase.sense = sense;
  if (section == Role::kPackaging) {
    phrase.may_be_packaging = true;
  } else if (section == Role::kCompany) {
    phrase.is_legal_form = true;
  } else if (section == Role::kNounFirst) {
    phrase.noun_leads = true;
  } else if (section != Role::kSynonym) {
    phrase.role = section;
  }
}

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
  return for_each_entry(list, kSectionNames.all, [&](std::size_t position, std::string_view entry) -> Result<void> {
    const auto section = static_cast<Role>(position);
    if (section == Role::kUnit) {
      if (!add_unit(entry)) return Error{"write a unit like this: kg = 1000 g"};
      return {};
    }
    const auto synonyms = split_any(entry, "=");
    const WordKey sense = synonyms.size() > 1 ? word_key(compact(synonyms.front())) : 0;
    for (const std::string_view synonym : synonyms) add_phrase(synonym, section, sense);
    return {};
  });
}

void Lexicon::add_phrase(std::string_view text, Role section, WordKey sense) {
  Tokens tokens;
  tokens.append(text);
  if (tokens.size() == 0) return;
  for (std::size_t last = 0; last + 1 < tokens.size(); ++last) {
    entries_[std::string(tokens.text(0, last))].starts_longer_phrase = true;
  }
  const std::string spelling(tokens.characters());
  Entry& entry = entries_[spelling];
  entry.is_listed = true;
  describe(entry.phrase, section, sense);
  if (text.starts_with('*')) {
    for (const char* plural : {"", "n"}) endings_.emplace_back(spelling + plural, section);
  }
  if (!is_noun(section) && section != Role::kPackaging && section != Role::kSynonym) return;
  const std::string stem = spelling.substr(0, spelling.size() - 1);
  const bool takes_es = contains("sxzhorln", spelling.substr(stem.size()));
  for (const std::string& plural :
       {spelling + 's', spelling.ends_with('y') ? stem + "ies" : spelling + (takes_es ? "es" : "s")}) {
    Entry& other = entries_[plural];
    const bool has_own_role = other.phrase.role != Role::kNone && is_noun(section);
    if (!has_own_role) describe(other.phrase, section, sense);
    other.is_listed = true;
  }
}

bool Lexicon::add_unit(std::string_view definition) {
  const auto parts = split_any(definition, "= ");
  const auto factor = parts.size() == 3 ? Decimal::parse(parts[1]) : std::nullopt;
  if (!factor || !factor->is_positive()) return false;
  const Unit* const known = unit(compact(parts[2]));
  const Unit base = known == nullptr ? Unit{stable_hash(parts[2])} : *known;
  units_[compact(parts[0])] = {base.dimension, base.factor * factor->approximate()};
  return true;
}

Lexicon::Phrase Lexicon::phrase_at(const Tokens& tokens, std::size_t first) const {
  Phrase longest;
  for (std::size_t last = first; last < tokens.size() && (last == first || tokens[last].gap != Gap::kPause); ++last) {
    const auto found = entries_.find(tokens.text(first, last));
    if (found == entries_.end()) break;
    const Entry& entry = found->second;
    if (entry.is_listed) {
      longest = entry.phrase;
      longest.tokens = last - first + 1;
    }
    if (!entry.starts_longer_phrase) break;
  }
  const std::string_view word = tokens.text(first);
  if (longest.role != Role::kNone || word.size() < kCompoundBytesMin || tokens[first].has_digit) return longest;
  for (const auto& [ending, role] : endings_) {
    if (word.back() == ending.back() && word.ends_with(ending)) return {role};
  }
  return longest;
}

Role Lexicon::role_of(std::string_view spelling) const {
  const auto found = entries_.find(spelling);
  return found == entries_.end() ? Role::kNone : found->second.phrase.role;
}

const Lexicon::Unit* Lexicon::unit(std::string_view spelling) const {
  const auto found = units_.find(spelling);
  return found == units_.end() ? nullptr : &found->second;
}

}  // namespace pb::matching
