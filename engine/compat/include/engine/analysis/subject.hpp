// Deprecated: include engine/observe/subject.hpp.
#pragma once

#include "engine/observe/subject.hpp"
