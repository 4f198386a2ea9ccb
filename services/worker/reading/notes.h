#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/domain/offer/derived_ids.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "services/worker/reading/column.h"

namespace pb::worker {

// What reading a source showed, besides its offers.
struct Notes {
  struct Note {
    std::string where;
    std::string reason;
    // Of a rejected row, if it has one.
    std::string title;
  };
  // The notes that have one reason, apart from the values that it quotes.
  struct Group {
    std::string reason;
    std::size_t count = 0;
    // The first of them, in full.
    std::string example;
  };
  // Counts all, and keeps the first.
  struct List {
    std::vector<Note> kept;
    std::size_t count = 0;
    std::vector<Group> groups;

    void add(std::string where, std::string reason, std::string title = {});
    std::vector<Group> commonest(std::size_t groups_max) const;
  };

  std::size_t offer_count = 0;
  List rejected;
  // About offers that were kept.
  List warnings;
  // "CSV", "JSON-LD"
  std::string format;
  // Each field with what it was read from.
  std::vector<std::pair<std::string, std::string>> mapping;
  std::vector<UnreadColumn> unread;
  // The file ends in the middle of a row.
  bool cut_off = false;
  // Whoever keeps the offers applies these, with correct_ids().
  IdCorrections id_corrections;
  // The file's last characters are a price, with no line ending to show that it is whole.
  bool ends_in_price = false;

  // Visits every text that may quote the source or its settings.
  template <typename Visit>
  void for_each_text(const Visit& visit) {
    for (List* list : {&rejected, &warnings}) {
      for (Note& note : list->kept) {
        visit(note.where);
        visit(note.reason);
        visit(note.title);
      }
      for (Group& group : list->groups) {
        visit(group.reason);
        visit(group.example);
      }
    }
    for (auto& [field, source] : mapping) visit(source);
    for (UnreadColumn& column : unread) visit(column.name);
  }

  // Why there is no offer although there were rows; else empty.
  std::string why_nothing() const {
    if (offer_count > 0 || rejected.kept.empty()) return {};
    return cat("every offer was rejected; ", rejected.kept.front().where, ": ", rejected.kept.front().reason);
  }
  // Empty if nothing was rejected.
  std::string summary_of_rejections() const {
    if (rejected.kept.empty()) return {};
    return cat(rejected.count, " rejected; ", rejected.kept.front().where, ": ", rejected.kept.front().reason);
  }
};

}  // namespace pb::worker
