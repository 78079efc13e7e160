// The top level of a module, and the declarations of variables and functions.
#include "engine/lab/ptx/parser.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/lab/ptx/types.hpp"

namespace cellglass::lab::ptx {
namespace detail {

Parser::Parser(std::string_view text, std::string_view source_name) : tokens_(text) {
  find_source_files(tokens_, source_name);
}

void Parser::find_source_files(Tokens tokens, std::string_view source_name) {
  while (tokens.kind() != Tokens::Kind::end) {
    if (tokens.take() != ".file") continue;
    const std::uint64_t file = tokens.take_integer();
    const std::string_view quoted = tokens.expect(Tokens::Kind::string, "a file's name");
    const std::string_view path = quoted.substr(0, quoted.size() - 1);
    if (path.size() <= source_name.size() || !path.ends_with(source_name)) continue;
    const char before = path[path.size() - source_name.size() - 1];
    if (before == '/' || before == '"') source_files_.insert(file);
  }
}

Module Parser::parse() {
  while (tokens_.kind() != Tokens::Kind::end) parse_directive();
  return std::move(module_);
}

void Parser::parse_directive() {
  while (tokens_.take_if(".visible") || tokens_.take_if(".weak") || tokens_.take_if(".extern") ||
         tokens_.take_if(".common")) {
  }
  if (tokens_.take_if(".version")) {
    skip_numbers();
  } else if (tokens_.take_if(".address_size")) {
    tokens_.expect("64");
  } else if (tokens_.take_if(".target")) {
    do tokens_.expect(Tokens::Kind::name, "a target");
    while (tokens_.take_if(","));
  } else if (tokens_.take_if(".file")) {
    tokens_.take();
    tokens_.take();
    skip_numbers();
  } else if (tokens_.take_if(".section")) {
    skip_past("}");
  } else if (tokens_.take_if(".pragma")) {
    skip_past(";");
  } else if (tokens_.peek() == ".entry" || tokens_.peek() == ".func") {
    parse_function(tokens_.take() == ".entry");
  } else if (const std::optional<StateSpace> space = take_space()) {
    if (space == StateSpace::local || space == StateSpace::parameter)
      tokens_.fail("local variables and parameters belong in a function");
    parse_variables(*space);
  } else {
    tokens_.fail_to_find("a function or a variable");
  }
}

void Parser::skip_numbers() {
  while (tokens_.kind() == Tokens::Kind::number || tokens_.peek() == ",") tokens_.take();
}

void Parser::skip_past(std::string_view token) {
  while (tokens_.kind() != Tokens::Kind::end && tokens_.peek() != token) tokens_.take();
  tokens_.expect(token);
}

void Parser::count_items(std::size_t items) {
  items_ += items;
  if (items_ > most_items)
    tokens_.fail(std::format("there are over {} names, instructions, modifiers and operands", most_items));
}

std::optional<StateSpace> Parser::take_space() {
  using enum StateSpace;
  constexpr std::pair<std::string_view, StateSpace> spaces[] = {
      {".global", global}, {".shared", shared}, {".local", local}, {".const", constant}, {".param", parameter}};
  for (const auto& [name, space] : spaces)
    if (tokens_.take_if(name)) return space;
  return std::nullopt;
}

Parser::Declaration Parser::parse_type(StateSpace space) {
  Declaration declaration{.variable = {.space = space, .function = function_}};
  std::size_t elements = 1;
  std::size_t alignment = 0;
  while (tokens_.kind() == Tokens::Kind::directive) {
    if (tokens_.take_if(".align")) {
      alignment = tokens_.take_integer(most_variable_bytes);
      if (!std::has_single_bit(alignment)) tokens_.fail("an alignment must be a power of two");
    } else if (tokens_.take_if(".attribute")) {
      skip_past(")");
    } else if (tokens_.take_if(".ptr")) {  // what follows describes the memory that it points to
      take_space();
      if (tokens_.take_if(".align")) tokens_.take_integer();
    } else if (tokens_.peek() == ".v2" || tokens_.peek() == ".v4") {
      elements = tokens_.take() == ".v2" ? 2 : 4;
    } else if (type_named(tokens_.peek().substr(1)).bits >= 8) {
      declaration.type = tokens_.take().substr(1);
    } else {
      tokens_.fail_to_find("a type");
    }
  }
  if (declaration.type.empty()) tokens_.fail_to_find("a type");
  declaration.variable.bytes = elements * type_named(declaration.type).bits / 8;
  declaration.variable.alignment = alignment != 0 ? alignment : declaration.variable.bytes;
  return declaration;
}

Parser::Declaration Parser::parse_declarator(Declaration type) {
  count_items(1);
  type.name = tokens_.expect(Tokens::Kind::name, "a variable's name");
  type.variable.name = type.name;
  while (tokens_.take_if("[")) {
    type.is_unsized |= tokens_.peek() == "]";
    type.variable.bytes *=
        tokens_.peek() == "]"
            ? 0
            : tokens_.take_integer(most_variable_bytes / std::max<std::size_t>(type.variable.bytes, 1));
    tokens_.expect("]");
  }
  return type;
}

std::uint32_t Parser::add_variable(Variable variable) {
  module_.variables.push_back(std::move(variable));
  return static_cast<std::uint32_t>(module_.variables.size() - 1);
}

void Parser::parse_variables(StateSpace space) {
  const Declaration type = parse_type(space);
  do {
    const Declaration declaration = parse_declarator(type);
    // A variable of the module is declared twice if an initialiser before its own needs its address.
    std::optional<Operand> known = function_ ? std::nullopt : find(declaration.name);
    if (!known || known->kind != Operand::Kind::variable || module_.variables[known->index].space != space) {
      declare(declaration.name, Operand::Kind::variable, add_variable(declaration.variable));
      known = find(declaration.name);
    }
    Variable& variable = module_.variables[known->index];
    if (variable.bytes == 0) variable = declaration.variable;
    if (tokens_.take_if("=")) parse_initialiser(declaration, variable = declaration.variable);
  } while (tokens_.take_if(","));
  tokens_.expect(";");
}

void Parser::parse_initialiser(const Declaration& declaration, Variable& variable) {
  if (variable.space != StateSpace::global && variable.space != StateSpace::constant)
    tokens_.fail("only global and constant variables have initialisers");
  const bool is_list = tokens_.take_if("{");
  do parse_initial_value(declaration.type, variable);
  while (is_list && tokens_.take_if(","));
  if (is_list) tokens_.expect("}");
  if (declaration.is_unsized) variable.bytes = variable.initial.size();
  const bool overhangs = !variable.relocations.empty() && variable.relocations.back().at + 8 > variable.bytes;
  if (variable.initial.size() > variable.bytes || overhangs)
    tokens_.fail(std::format("the initialiser of '{}' is too long", variable.name));
}

void Parser::parse_initial_value(std::string_view type_name, Variable& variable) {
  const Type type = type_named(type_name);
  std::uint64_t bits = 0;
  if (!tokens_.is_at_number()) {
    if (type.bits != 64) tokens_.fail("an address takes 64 bits");
    variable.relocations.push_back(parse_relocation(variable.initial.size()));
  } else if (const Operand number = tokens_.take_number(); tokens_.take_if("(")) {
    // In a packed struct an address comes byte by byte: 0xFF(x), 0xFF00(x) and so on.
    const Variable::Relocation relocation = parse_relocation(variable.initial.size());
    if (number.bits == 0xFF) variable.relocations.push_back(relocation);
    tokens_.expect(")");
  } else if (const std::optional<std::uint64_t> converted = bits_of_immediate(number, type)) {
    bits = *converted;
  } else {
    tokens_.fail(std::format("a value of '{}' is not of its type", variable.name));
  }
  initial_bytes_ += type.bits / 8;
  if (initial_bytes_ > most_text_bytes)
    tokens_.fail(std::format("the initialisers take over {} bytes", most_text_bytes));
  for (int shift = 0; shift < type.bits; shift += 8)
    variable.initial.push_back(static_cast<std::byte>(shift < 64 ? bits >> shift : 0));
}

Variable::Relocation Parser::parse_relocation(std::size_t at) {
  count_items(1);
  const bool is_generic = tokens_.take_if("generic");
  if (is_generic) tokens_.expect("(");
  std::optional<Operand> target = find(tokens_.peek());
  const auto is_static = [&](const Variable& variable) {
    return variable.space != StateSpace::local && variable.space != StateSpace::parameter;
  };
  if (!target || target->kind == Operand::Kind::reg ||
      (target->kind == Operand::Kind::variable && !is_static(module_.variables[target->index])))
    tokens_.fail_to_find("a number, a variable or a function");
  tokens_.take();
  if (is_generic) tokens_.expect(")");
  target->bits = parse_offset();
  return {at, *target, is_generic};
}

std::vector<Parser::Declaration> Parser::parse_parameters() {
  std::vector<Declaration> all;
  if (!tokens_.take_if("(") || tokens_.take_if(")")) return all;
  do {
    tokens_.expect(".param");
    all.push_back(parse_declarator(parse_type(StateSpace::parameter)));
  } while (tokens_.take_if(","));
  tokens_.expect(")");
  return all;
}

void Parser::add_parameters(std::vector<Declaration> declarations, std::vector<std::uint32_t>& variables) {
  if (!variables.empty() && variables.size() != declarations.size())
    tokens_.fail(std::format("the declarations of '{}' differ", function().name));
  for (std::size_t k = 0; k < declarations.size(); ++k) {
    if (k == variables.size()) variables.push_back(add_variable({}));
    declarations[k].variable.function = function_;
    module_.variables[variables[k]] = std::move(declarations[k].variable);
    declare(declarations[k].name, Operand::Kind::variable, variables[k]);
  }
}

void Parser::parse_function(bool is_kernel) {
  std::vector<Declaration> results = is_kernel ? std::vector<Declaration>() : parse_parameters();
  const std::string_view name = tokens_.expect(Tokens::Kind::name, "a function's name");
  if (const std::optional<Operand> known = find(name); !known || known->kind != Operand::Kind::function) {
    declare(name, Operand::Kind::function, static_cast<std::uint32_t>(module_.functions.size()));
    module_.functions.push_back({.name = std::string(name), .is_kernel = is_kernel});
  }
  function_ = find(name)->index;
  if (function().is_kernel != is_kernel) tokens_.fail(std::format("the declarations of '{}' differ", name));
  std::vector<Declaration> parameters = parse_parameters();
  parse_function_directives();
  open_scope();
  if (!function().is_defined) {
    add_parameters(std::move(results), function().results);
    add_parameters(std::move(parameters), function().parameters);
  }
  if (!tokens_.take_if(";")) {
    if (std::exchange(function().is_defined, true)) tokens_.fail(std::format("'{}' is defined twice", name));
    parse_body();
  }
  scopes_.pop_back();
  function_.reset();
}

void Parser::parse_function_directives() {
  while (tokens_.kind() == Tokens::Kind::directive) {
    const std::string_view directive = tokens_.take();
    if (directive == ".maxntid" || directive == ".reqntid") {
      std::uint64_t threads = 1;
      do threads = std::min<std::uint64_t>(threads * tokens_.take_integer(UINT32_MAX), UINT32_MAX);
      while (tokens_.take_if(","));
      function().most_threads = static_cast<std::uint32_t>(threads);
    } else if (directive == ".pragma") {
      skip_past(";");
    } else {
      skip_numbers();  // advice on registers and occupancy
    }
  }
}

}  // namespace detail

bool Instruction::has(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier) != modifiers.end();
}

std::string Instruction::name() const {
  std::string whole = opcode;
  for (const std::string& modifier : modifiers) whole.append(".").append(modifier);
  return whole;
}

Module parse_module(std::string_view text, std::string_view source_name) {
  if (text.size() > most_text_bytes) throw InputError(std::format("the PTX is longer than {} bytes", most_text_bytes));
  return detail::Parser(text, source_name).parse();
}

}  // namespace cellglass::lab::ptx
