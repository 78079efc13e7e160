#include "app/cli/lab/values.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "app/cli/lab/number_types.hpp"
#include "app/cli/numbers.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

constexpr std::size_t most_array_bytes = std::size_t{1} << 30;
constexpr lab::NpyType raw_byte{'u', 1};

std::vector<std::string_view> parts_of(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) parts.emplace_back(part.begin(), part.end());
  return parts;
}

/// "float" for "float const*", and "int [4]" for "int (*) [4]".
std::string pointee_of(std::string type) {
  if (const std::size_t star = type.find("(*) "); star != std::string::npos) return type.erase(star, 4);
  type = type.substr(0, type.rfind('*'));
  while (type.ends_with(" const") || type.ends_with(" volatile")) type.erase(type.rfind(' '));
  return type;
}

/// By asking the compiler. 0 for a type such as void, or one that cannot be named at the end of the file.
std::size_t size_of_type(std::string_view type, std::string_view source) {
  if (type.empty() || type == "void") return 0;
  const lab::CompiledFile file =
      lab::compile(std::format("{}\n\nstruct cellglass_bytes {{ char bytes[sizeof({})]; }};\n"
                               "__global__ void cellglass_size(cellglass_bytes) {{}}\n",
                               source, type));
  return file.findings.empty() ? file.kernel("cellglass_size").parameters.back().bytes : 0;
}

VectorType type_after_colon(std::string_view name) {
  if (const std::optional<VectorType> type = vector_type_named(name); type && type->count == 1) return *type;
  throw InputError(std::format("'{:.40}' is not a type such as float32, int32 or uint8", name));
}

/// From "empty:100", "zeros:10x10" or "empty:100x3:float32".
lab::NpyArray fresh_array(std::string_view text, const std::optional<VectorType>& known, std::size_t element_bytes) {
  const std::vector<std::string_view> parts = parts_of(text, ':');
  if (parts.size() > 3 || parts[1].empty())
    throw InputError("a new array is written as empty:100, zeros:10x10 or empty:100:float32");
  if (parts.size() < 3 && element_bytes == 0)
    throw InputError(std::format("the size of its elements is not known, so name a type, as in {}:float32", text));
  const VectorType element =
      parts.size() == 3 ? type_after_colon(parts[2]) : known.value_or(VectorType{raw_byte, element_bytes});
  lab::NpyArray array{element.component, {}, {}};
  for (const std::string_view size : parts_of(parts[1], 'x'))
    array.shape.push_back(static_cast<std::size_t>(typed_number("each size", size, true, Range{0, most_array_bytes})));
  if (element.count > 1) array.shape.push_back(element.count);
  auto bytes = static_cast<double>(array.type.bytes);
  for (const std::size_t size : array.shape) bytes *= static_cast<double>(size);
  if (array.shape.size() > 32 || bytes > most_array_bytes)
    throw InputError("an array may have at most 32 axes and " + as_bytes(most_array_bytes));
  array.bytes.resize(static_cast<std::size_t>(bytes));
  return array;
}

/// Integers of one width are the same bits to a kernel.
bool can_stand_for(lab::NpyType given, lab::NpyType wanted) {
  return given.bytes == wanted.bytes && (given.kind == 'f') == (wanted.kind == 'f');
}

KernelValue pointer_value(const lab::KernelParameter& parameter, std::string_view text, std::string_view source) {
  if (text == "null") return {.bytes = std::vector<std::byte>(parameter.bytes)};
  const bool is_fresh = text.starts_with("empty:") || text.starts_with("zeros:");
  if (!is_fresh && parse_number(text))
    throw InputError(std::format("it takes an .npy file, empty:N, zeros:N or null, not the number {:.80}", text));
  const std::string pointee = pointee_of(parameter.type);
  const std::optional<VectorType> known = vector_type_named(pointee);
  const std::size_t element_bytes = known ? known->bytes() : size_of_type(pointee, source);
  lab::NpyArray array = is_fresh ? fresh_array(text, known, element_bytes) : lab::read_npy(text, most_array_bytes);

  KernelValue value{.type = array.type, .shape = array.shape};
  if (known && !can_stand_for(array.type, known->component)) {
    const std::string mismatch = std::format("{} holds {}, not {}; convert it with astype('{}')", text,
                                             array.type.name(), known->component.name(), known->component.name());
    if (known->count == 1) throw InputError(mismatch);
    if (array.type != raw_byte) value.warning = mismatch;
  }
  if (element_bytes > 0 && array.bytes.size() % element_bytes != 0) {
    throw InputError(std::format("{} holds {} bytes, which is no whole number of {}, at {} bytes each", text,
                                 array.bytes.size(), pointee, element_bytes));
  }
  std::vector<bool> initialised(text.starts_with("empty:") ? array.bytes.size() : 0, false);
  value.array = {parameter.name, element_bytes > 0 ? element_bytes : array.type.bytes, std::move(array.bytes),
                 std::move(initialised)};
  return value;
}

/// From "float:0.5,int:3", with the padding that C++ would give it.
std::vector<std::byte> struct_bytes(std::string_view text) {
  std::vector<std::byte> bytes;
  const auto pad_to = [&](std::size_t multiple) { bytes.resize((bytes.size() + multiple - 1) / multiple * multiple); };
  std::size_t alignment = 1;
  std::optional<lab::NpyType> type;
  for (std::string_view member : parts_of(text, ',')) {
    if (const std::size_t colon = member.find(':'); colon != std::string_view::npos) {
      type = type_after_colon(trimmed(member.substr(0, colon))).component;
      member.remove_prefix(colon + 1);
    }
    if (!type) throw InputError("give the type of each member with its value, as in float:0.5,int:3");
    alignment = std::max(alignment, type->bytes);
    pad_to(type->bytes);
    std::ranges::copy(number_bytes(member, *type), std::back_inserter(bytes));
  }
  pad_to(alignment);
  return bytes;
}

std::vector<std::byte> bytes_by_value(const lab::KernelParameter& parameter, std::string_view text) {
  const std::optional<VectorType> known = vector_type_named(parameter.type);
  if (lower_case(text).ends_with(".npy")) {
    lab::NpyArray array = lab::read_npy(text, most_array_bytes);
    if (known && (array.bytes.size() != known->bytes() || !can_stand_for(array.type, known->component))) {
      throw InputError(std::format("it is no pointer, and takes {} {}, not the array {}", known->count,
                                   known->component.name(), text));
    }
    return std::move(array.bytes);
  }
  if (!known) return struct_bytes(text);
  if (known->count == 1) return number_bytes(text, known->component);
  const std::vector<std::string_view> parts = parts_of(text, ',');
  if (parts.size() != known->count)
    throw InputError(std::format("it takes {} numbers with commas between them, not '{:.80}'", known->count, text));
  std::vector<std::byte> bytes;
  for (const std::string_view part : parts)
    std::ranges::copy(number_bytes(part, known->component), std::back_inserter(bytes));
  return bytes;
}

KernelValue plain_value(const lab::KernelParameter& parameter, std::string_view text) {
  KernelValue value{.bytes = bytes_by_value(parameter, text)};
  if (value.bytes.size() != parameter.bytes)
    throw InputError(
        std::format("it takes {} bytes, and '{:.80}' gives {}", parameter.bytes, text, value.bytes.size()));
  return value;
}

std::string declaration_of(const lab::KernelParameter& parameter) { return parameter.type + " " + parameter.name; }

}  // namespace

std::vector<KernelValue> kernel_values(const lab::KernelSignature& kernel, std::span<const std::string> texts,
                                       std::string_view source) {
  if (texts.size() != kernel.parameters.size()) {
    std::vector<std::string> declarations;
    std::ranges::transform(kernel.parameters, std::back_inserter(declarations), declaration_of);
    throw InputError(std::format("{}({}) takes {} --arg, not {}", kernel.name, joined(declarations),
                                 declarations.size(), texts.size()));
  }
  std::vector<KernelValue> values;
  for (std::size_t k = 0; k < texts.size(); ++k) {
    const lab::KernelParameter& parameter = kernel.parameters[k];
    const std::string naming = std::format("argument {} ({}): ", k, declaration_of(parameter));
    try {
      values.push_back(parameter.is_pointer ? pointer_value(parameter, texts[k], source)
                                            : plain_value(parameter, texts[k]));
    } catch (const InputError& error) {
      throw InputError(naming + error.what());
    }
    if (!values.back().warning.empty()) values.back().warning.insert(0, naming);
  }
  return values;
}

std::vector<lab::CallArgument> call_arguments(std::span<KernelValue> values) {
  std::vector<lab::CallArgument> arguments;
  for (KernelValue& value : values) arguments.push_back({value.array ? &*value.array : nullptr, value.bytes});
  return arguments;
}

}  // namespace cellglass
