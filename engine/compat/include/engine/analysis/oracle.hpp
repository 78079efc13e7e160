// Deprecated: include engine/search/oracle.hpp.
#pragma once

#include "engine/search/oracle.hpp"
