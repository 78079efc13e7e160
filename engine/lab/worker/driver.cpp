#include "engine/lab/worker/jobs.hpp"
namespace cellglass::lab {
MessageWriter serve_describe_gpu() { throw Unavailable("not written"); }
MessageWriter serve_run_on_gpu(MessageReader&) { throw Unavailable("not written"); }
}
