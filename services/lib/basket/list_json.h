#pragma once

#include "common/domain/basket/list.h"
#include "common/infra/base/result.h"
#include "common/infra/json/writer.h"
#include "services/lib/search/parameters.h"

// A list as the API takes it and gives it back.
namespace pb::basket {

// What holds for a whole list. They are the same in JSON and in a query string.
inline constexpr auto kSettingNames =
    std::to_array<std::string_view>({"currency", "country", "condition", "prices", "retailers", "exclude_caveats",
                                     "max_age_s", "max_retailers", "deadline_ms"});

struct ListWithSettings {
  List list;
  // As in a query string.
  search::Parameters::Pairs settings;
};

// The settings are checked only for their types.
Result<ListWithSettings, search::BadParameter> read_list_json(std::string_view text);

// The settings must be valid.
void write_list_json(json::Writer& out, const List& list, const search::Parameters::Pairs& settings);

}  // namespace pb::basket
