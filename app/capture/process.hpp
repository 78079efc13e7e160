// Another program, started without a shell, that is fed through a pipe.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace cellglass {

class Process {
 public:
  /// It gets a process group of its own, so that Ctrl-C reaches only us, and we can let it finish its file.
  /// Throws Error if it cannot be started.
  explicit Process(std::vector<std::string> arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// False if the program has stopped reading.
  bool write(std::span<const std::uint8_t> bytes) const;

  struct Outcome {
    int status;  ///< its exit status, or 128 plus the signal that ended it
    std::string output, errors;
  };
  /// Closes its input and waits.
  Outcome finish();

  pid_t id() const { return id_; }

 private:
  class Descriptor {
   public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }
    void reset(int number = -1);
    int number() const { return number_; }
    std::string contents() const;

   private:
    int number_;
  };

  int wait();

  Descriptor input_, output_, errors_;
  pid_t id_ = -1;
};

}  // namespace cellglass
