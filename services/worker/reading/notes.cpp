#include "services/worker/reading/notes.h"

#include <algorithm>

namespace pb::worker {
namespace {

constexpr std::size_t kNoteGroupsMax = 50;

// `the price "ask" is not a price` becomes `the price "…" is not a price`.
std::string without_quoted_value(std::string_view reason) {
  const std::size_t first = reason.find('"');
  const std::size_t last = reason.rfind('"');
  return first == last ? std::string(reason) : cat(reason.substr(0, first + 1), "…", reason.substr(last));
}

}  // namespace

void Notes::List::add(std::string where, std::string reason, std::string title) {
  std::string general = without_quoted_value(reason);
  if (const auto group = std::ranges::find(groups, general, &Group::reason); group != groups.end()) {
    ++group->count;
  } else if (groups.size() < kNoteGroupsMax) {
    groups.push_back({std::move(general), 1, cat(where, title.empty() ? "" : cat(" (", title, ')'), ": ", reason)});
  }
  if (++count <= kRejectionsKeptMax) kept.push_back({std::move(where), std::move(reason), std::move(title)});
}

std::vector<Notes::Group> Notes::List::commonest(std::size_t groups_max) const {
  std::vector<Group> sorted = groups;
  std::ranges::stable_sort(sorted, std::greater{}, &Group::count);
  sorted.resize(std::min(sorted.size(), groups_max));
  return sorted;
}

}  // namespace pb::worker
