// What a worker can do. Each job reads the rest of its request and returns its reply.
#pragma once

#include <dlfcn.h>

#include "engine/lab/worker/message.hpp"

namespace cellglass::lab {

/// This machine cannot do the job, whatever the kernel. Any other Error is the kernel's doing.
struct Unavailable : Error {
  using Error::Error;
};

/// It stays loaded until the worker ends.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw Unavailable(dlerror());
  }

  /// Calls a C function that returns a status. The arguments must have exactly the types of its parameters.
  template <class... Arguments>
  int call(const char* name, Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(address_of(name))(arguments...);
  }
  void* address_of(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) throw Unavailable(dlerror());
    return address;
  }

 private:
  void* handle_;
};

/// From here on, every thread of this process can only compute, and use the descriptors that it has.
void give_up_system_calls();

MessageWriter serve_compile(MessageReader& request);
MessageWriter serve_describe_gpu();
MessageWriter serve_run_on_gpu(MessageReader& request);

}  // namespace cellglass::lab
