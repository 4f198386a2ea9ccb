#pragma once

#include <string>
#include <vector>

#include "common/domain/offer/query.h"
#include "services/worker/index/catalogue.h"
#include "services/worker/reading/notes.h"

namespace pb::worker {

// The rows of a catalogue that gave no offer, searchable by title, so that a search can say what it may have missed.
// A catalogue's job handler owns it. Once made, any number of threads may search it.
class RejectedRows {
 public:
  // The lexicon must outlive it.
  RejectedRows(const matching::Lexicon& lexicon, const Notes::List& rejected);

  // Names the first row that matches, with its reason; empty if none does.
  std::string remark_for(const Query& query) const;

 private:
  // An offer's id is its position in `reasons_`.
  Catalogue titles_;
  std::vector<std::string> reasons_;
};

}  // namespace pb::worker
