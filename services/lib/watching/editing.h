#pragma once

#include "services/lib/search/search_engine.h"
#include "services/lib/store/watches.h"

// What a user's changes do to a watch, its memory and its history.
namespace pb::watching {

// A watch from its JSON, checked against the settings and due at once. It is not yet stored.
Result<store::Watch, store::BadField> new_watch(json::Value object, std::string_view owner,
                                                const config::Config& settings, const search::SearchEngine& engine,
                                                UtcTime now);

// These store the watch, which must have been read in the same transaction. A refused change stores nothing.
Result<void, store::BadField> change_watch(sql::Session& session, store::Watch& watch, json::Value changes,
                                           const config::Config& settings, const search::SearchEngine& engine,
                                           UtcTime now);
// False if there is no such point.
bool remove_point(sql::Session& session, store::Watch& watch, std::int64_t number);

}  // namespace pb::watching
