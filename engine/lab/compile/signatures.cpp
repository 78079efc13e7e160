#include "engine/lab/compile/signatures.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/compile/source.hpp"

namespace cellglass::lab {
namespace {

/// Splits at the commas that are outside all brackets.
std::vector<std::string_view> split_list(std::string_view list) {
  std::vector<std::string_view> items;
  if (trimmed(list).empty() || trimmed(list) == "void") return items;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at < list.size(); ++at) {
    depth += std::string_view("(<[{").find(list[at]) != list.npos;
    depth -= std::string_view(")>]}").find(list[at]) != list.npos;
    if (list[at] != ',' || depth != 0) continue;
    items.push_back(trimmed(list.substr(start, at - start)));
    start = at + 1;
  }
  items.push_back(trimmed(list.substr(start)));
  return items;
}

/// Where the brackets that end `text` open; its size if there are none.
std::size_t start_of_last_brackets(std::string_view text, char open, char close) {
  if (!text.ends_with(close)) return text.size();
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    depth += (text[at] == close) - (text[at] == open);
    if (depth == 0) return at;
  }
  return text.size();
}

std::string_view without_arguments(std::string_view name) {
  return name.substr(0, start_of_last_brackets(name, '<', '>'));
}

std::string_view without_scope(std::string_view name) {
  const std::size_t colon = without_arguments(name).rfind(':');
  return colon == name.npos ? name : name.substr(colon + 1);
}

/// The name and the spelled type in such as "const float* __restrict__ x", "int bins[]" or "int (*rows)[4]".
KernelParameter read_parameter(std::string_view text) {
  text = trimmed(text.substr(0, text.find('=')));
  std::string_view head = text;
  while (head.ends_with(']')) {
    const std::size_t open = start_of_last_brackets(head, '[', ']');
    if (open == head.size()) break;
    head = trimmed(head.substr(0, open));
  }
  if (const std::size_t group = head.find("(*"); group != head.npos)
    head = trimmed(head.substr(0, head.find(')', group)));
  std::size_t start = head.size();
  while (start > 0 && is_word_character(head[start - 1])) --start;

  constexpr std::string_view type_words[] = {"",         "bool",  "char",   "short", "int",         "long",
                                             "unsigned", "float", "double", "const", "__restrict__"};
  const std::string_view name = head.substr(start), before = trimmed(head.substr(0, start));
  const bool is_unnamed =
      before.empty() || before == "const" || before.ends_with(':') || std::ranges::count(type_words, name) > 0;
  return {.name = std::string(is_unnamed ? "" : name),
          .type = is_unnamed ? std::string(text) : std::string(before).append(text.substr(head.size())),
          .is_pointer = text.find_first_of("*[") != text.npos};
}

struct Declaration {
  std::string_view name;  ///< without its scope or template arguments
  std::vector<KernelParameter> parameters;
  bool has_body = false;
};

/// Each "__global__ ... name(parameters)" of the code, which has no comments.
std::vector<Declaration> kernel_declarations(std::string_view code) {
  std::vector<Declaration> found;
  for (std::size_t at = 0; (at = code.find("__global__", at)) != code.npos;) {
    const std::size_t end = std::min(code.find_first_of("{;", at), code.size());
    const std::string_view head = trimmed(code.substr(at, end - at));
    at = end;
    const std::size_t open = start_of_last_brackets(head, '(', ')');
    if (open == head.size()) continue;
    const std::string_view lead = trimmed(without_arguments(trimmed(head.substr(0, open))));
    std::size_t start = lead.size();
    while (start > 0 && is_word_character(lead[start - 1])) --start;
    Declaration& declaration = found.emplace_back(lead.substr(start));
    declaration.has_body = code.substr(end).starts_with('{');
    for (const std::string_view item : split_list(head.substr(open + 1, head.size() - open - 2))) {
      declaration.parameters.push_back(read_parameter(item));
    }
  }
  return found;
}

/// Of several overloads, the one whose spelling is most like the kernel's types.
void name_parameters(KernelSignature& kernel, const std::vector<Declaration>& declarations) {
  const Declaration* best = nullptr;
  std::size_t best_score = 0;
  const std::string_view name = without_arguments(without_scope(kernel.name));
  for (const Declaration& declaration : declarations) {
    if (declaration.name != name || declaration.parameters.size() != kernel.parameters.size()) continue;
    std::size_t score = declaration.has_body ? 1000 : 1;
    for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
      const KernelParameter &spelled = declaration.parameters[k], &actual = kernel.parameters[k];
      const std::string first_word = actual.type.substr(0, actual.type.find_first_of(" *<"));
      score += (spelled.is_pointer == actual.is_pointer) + (spelled.type.find(first_word) != std::string::npos);
    }
    if (score <= best_score) continue;
    best = &declaration;
    best_score = score;
  }
  for (std::size_t k = 0; best != nullptr && k < kernel.parameters.size(); ++k) {
    KernelParameter& parameter = kernel.parameters[k];
    if (!best->parameters[k].name.empty()) parameter.name = best->parameters[k].name;
    if (!parameter.type.empty()) continue;
    parameter.type = best->parameters[k].type;
    parameter.is_pointer = best->parameters[k].is_pointer;
  }
}

/// Such as "scan<256>" for "void (anonymous namespace)::scan<256u>".
std::string as_in_source(std::string name) {
  if (name.starts_with("void ")) name.erase(0, 5);
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (std::size_t at; (at = name.find(anonymous)) != name.npos;) name.erase(at, anonymous.size());
  for (std::size_t at = 0; at < name.size();) {
    std::size_t end = at;
    while (end < name.size() && is_word_character(name[end])) ++end;
    while (end > at && name[at] >= '0' && name[at] <= '9' && (name[end - 1] == 'u' || name[end - 1] == 'l'))
      name.erase(--end, 1);
    at = end + 1;
  }
  return name;
}

std::string without_spaces(std::string_view text) {
  std::string kept(text);
  std::erase(kept, ' ');
  return kept;
}

}  // namespace

std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return "";
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : "";
}

void set_parameter_types(KernelSignature& kernel, std::string_view list) {
  const std::vector<std::string_view> types = split_list(list);
  if (types.size() != kernel.parameters.size()) return;
  for (std::size_t k = 0; k < types.size(); ++k) {
    std::string_view type = types[k];
    for (const std::string_view qualifier : {" restrict", " volatile", " const"}) {
      if (type.ends_with(qualifier)) type.remove_suffix(qualifier.size());
    }
    kernel.parameters[k].type = type;
    kernel.parameters[k].is_pointer = type.ends_with('*') || (type.ends_with(']') && type.find("(*)") != type.npos);
  }
}

std::vector<KernelSignature> signatures_of(const ptx::Module& module, std::string_view source) {
  const std::string code = code_only(source);
  const std::vector<Declaration> declarations = kernel_declarations(code);
  std::vector<KernelSignature> kernels;
  for (const ptx::Function& function : module.functions) {
    if (!function.is_kernel || !function.is_defined) continue;
    KernelSignature kernel{function.name, function.name};
    for (const std::uint32_t index : function.parameters) {
      kernel.parameters.push_back(
          {.name = "arg" + std::to_string(kernel.parameters.size()), .bytes = module.variables[index].bytes});
    }
    const std::string full = demangled(function.name);
    if (const std::size_t open = start_of_last_brackets(full, '(', ')'); open < full.size()) {
      kernel.name = as_in_source(full.substr(0, open));
      set_parameter_types(kernel, std::string_view(full).substr(open + 1, full.size() - open - 2));
    }
    // CUB's headers bring an empty kernel of their own.
    if (kernel.name.starts_with("cub::")) continue;
    name_parameters(kernel, declarations);
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

const KernelSignature& CompiledFile::kernel(std::string_view name) const {
  const std::string wanted = without_spaces(name);
  // From the most exact reading of the name to the least.
  for (int looseness = 0; looseness < 4; ++looseness) {
    std::vector<const KernelSignature*> matches;
    for (const KernelSignature& candidate : kernels) {
      const std::string_view readings[] = {candidate.entry, candidate.name, without_scope(candidate.name),
                                           without_arguments(without_scope(candidate.name))};
      if (without_spaces(readings[looseness]) == wanted) matches.push_back(&candidate);
    }
    if (matches.size() == 1) return *matches.front();
    if (matches.empty()) continue;
    std::vector<std::string> choices;
    choices.reserve(matches.size());
    for (const KernelSignature* match : matches) choices.push_back(match->name + " (" + match->entry + ")");
    throw InputError("several kernels are called '" + std::string(name) +
                     "'; choose by the name or the entry of one: " + joined(choices));
  }
  if (kernels.empty()) {
    throw InputError("there is no kernel '" + std::string(name) +
                     "': the file has no __global__ function, or only templates "
                     "that are not instantiated");
  }
  std::vector<std::string> names;
  names.reserve(kernels.size());
  for (const KernelSignature& candidate : kernels) names.push_back(candidate.name);
  throw InputError(unknown_name("kernel", name, names));
}

}  // namespace cellglass::lab
