#include "engine/lab/compile/diagnostics.hpp"
namespace cellglass::lab {
std::vector<Finding> errors_in(std::string_view log, std::string_view) { return {{.kind = Finding::Kind::compile_error, .message = std::string(log)}}; }
std::string warnings_in(std::string_view log) { return std::string(log); }
}
