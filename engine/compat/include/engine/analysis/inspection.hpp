// Deprecated: include engine/observe/inspection.hpp.
#pragma once

#include "engine/observe/inspection.hpp"
