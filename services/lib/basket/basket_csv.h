#pragma once

#include "common/infra/json/json.h"

// Tables of a basket's result. They are made from its JSON, so that the service and the command line give the same.
namespace pb::basket {

// A row for each item of one order.
std::string order_csv(json::Value result, json::Value order);

// A row for each item of all orders, and then for each line and each row of the file that is not bought.
std::string basket_csv(json::Value result);

// What a line of the result's `list` asks for, in a few words.
std::string line_label(json::Value line);

}  // namespace pb::basket
