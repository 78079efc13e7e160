// What the engine throws. Every message is written for the person using the program.
#pragma once

#include <stdexcept>

namespace cellglass {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A file, option or parameter is wrong, and the person who supplied it can correct it.
struct InputError : Error {
  using Error::Error;
};

/// What was asked for does not fit in memory, or passes a stated limit of a structure.
struct CapacityError : InputError {
  using InputError::InputError;
};

/// The GPU is missing or has failed.
struct DeviceError : Error {
  using Error::Error;
};

/// The simulation became unstable.
struct BlowUp : Error {
  using Error::Error;
};

}  // namespace cellglass
