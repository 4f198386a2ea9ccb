#pragma once

#include "common/domain/alerting/memory.h"

// The column `watches.memory`. Its keys are part of the store's format: a new one must have a default.
namespace pb::store {

std::string write_memory(const alerting::Memory& memory);
alerting::Memory read_memory(std::string_view text);

}  // namespace pb::store
