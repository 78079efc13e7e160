// The inside of a function: scopes, registers, labels, source lines and instructions.
#include <algorithm>
#include <charconv>
#include <climits>
#include <format>
#include <ranges>

#include "engine/lab/ptx/parser.hpp"

namespace cellglass::lab::ptx::detail {
namespace {

/// A name that is not yet known waits as a label, which keeps its name until it is resolved.
bool is_unresolved(const Operand& operand) { return operand.kind == Operand::Kind::label && !operand.name.empty(); }

}  // namespace

void Parser::parse_body() {
  line_ = 0;
  source_lines_.clear();
  if (tokens_.peek() != "{") tokens_.fail_to_find("'{'");
  const std::size_t outside = scopes_.size();
  do {
    if (tokens_.take_if("{")) {
      open_scope();
    } else if (tokens_.take_if("}")) {
      close_scope();
    } else if (tokens_.take_if(".reg")) {
      parse_registers();
    } else if (tokens_.take_if(".loc")) {
      parse_location();
    } else if (tokens_.take_if(".pragma")) {
      skip_past(";");
    } else if (const std::optional<StateSpace> space = take_space()) {
      parse_variables(*space);
    } else if (!tokens_.take_if(";")) {
      parse_statement();
    }
  } while (scopes_.size() > outside);

  for (const Instruction& instruction : function().instructions) {
    for (const Operand& operand : instruction.operands) {
      const auto part = std::ranges::find_if(operand.parts, is_unresolved);
      if (const Operand& suspect = part != operand.parts.end() ? *part : operand; is_unresolved(suspect))
        tokens_.fail(std::format("'{}' is not declared in the function above", suspect.name));
    }
  }
}

void Parser::open_scope() {
  // The module and the parameters have a scope each.
  if (scopes_.size() == most_nested_scopes + 2)
    tokens_.fail(std::format("scopes are nested over {} deep", most_nested_scopes));
  scopes_.push_back({.first_instruction = function().instructions.size()});
}

void Parser::close_scope() {
  if (!scopes_.back().labels.empty()) {
    for (Instruction& instruction : function().instructions | std::views::drop(scopes_.back().first_instruction)) {
      for (Operand& operand : instruction.operands) {
        resolve_label(operand, true);
        for (Operand& part : operand.parts) resolve_label(part, false);
      }
    }
  }
  scopes_.pop_back();
}

void Parser::resolve_label(Operand& operand, bool may_be_list) {
  if (!is_unresolved(operand)) return;
  const auto found = scopes_.back().labels.find(operand.name);
  if (found == scopes_.back().labels.end()) return;
  if (!may_be_list && found->second.kind != Operand::Kind::label)
    tokens_.fail(std::format("'{}' marks no instruction", operand.name));
  for (const Operand& part : found->second.parts) count_items(1 + part.name.size() / sizeof(Operand));
  operand = found->second;
}

void Parser::declare(std::string_view name, Operand::Kind kind, std::uint32_t index) {
  count_items(1);
  if (!scopes_.back().names.try_emplace(name, Operand{.kind = kind, .index = index}).second)
    tokens_.fail(std::format("'{}' is declared twice", name));
}

std::optional<Operand> Parser::find(std::string_view name) const {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  std::uint32_t number = UINT32_MAX;
  std::from_chars(name.data() + stem.size(), name.data() + name.size(), number);
  for (const Scope& scope : scopes_ | std::views::reverse) {
    if (const auto found = scope.names.find(name); found != scope.names.end()) return found->second;
    if (const auto found = scope.ranges.find(stem); found != scope.ranges.end() && number < found->second.count)
      return Operand{.kind = Operand::Kind::reg, .index = found->second.first + number};
  }
  return std::nullopt;
}

void Parser::parse_registers() {
  if (tokens_.peek() == ".v2" || tokens_.peek() == ".v4") tokens_.fail("vector registers are not supported");
  tokens_.expect(Tokens::Kind::directive, "a type");
  std::uint32_t& registers = function().registers;
  do {
    const std::string_view name = tokens_.expect(Tokens::Kind::name, "a register's name");
    std::uint32_t count = 1;
    if (tokens_.take_if("<")) {
      count_items(1);
      count = static_cast<std::uint32_t>(tokens_.take_integer(most_registers));
      scopes_.back().ranges[name] = {registers, count};
      tokens_.expect(">");
    } else {
      declare(name, Operand::Kind::reg, registers);
    }
    registers += count;
    if (registers > most_registers) tokens_.fail(std::format("a function has over {} registers", most_registers));
  } while (tokens_.take_if(","));
  tokens_.expect(";");
}

void Parser::parse_location() {
  const auto take_place = [&] {
    return Place{tokens_.take_integer(), tokens_.take_integer(INT_MAX), tokens_.take_integer()};
  };
  const auto own_line = [&](const Place& place) {
    return source_files_.contains(place[0]) ? static_cast<int>(place[1]) : 0;
  };
  const Place place = take_place();
  int line = own_line(place);
  if (tokens_.take_if(",")) {
    tokens_.expect("function_name");
    tokens_.take();
    parse_offset();
    tokens_.expect(",");
    tokens_.expect("inlined_at");
    const Place caller = take_place();
    if (line == 0) line = own_line(caller);
    if (const auto known = source_lines_.find(caller); line == 0 && known != source_lines_.end()) line = known->second;
  }
  // Code that the optimiser has moved or merged is given line 0, and is best counted with the code before it.
  if (line != 0 || place[1] != 0) line_ = line;
  if (source_lines_.insert_or_assign(place, line_).second) count_items(1);
}

void Parser::parse_label(std::string_view name) {
  Operand label{.kind = Operand::Kind::label, .index = static_cast<std::uint32_t>(function().instructions.size())};
  if (tokens_.take_if(".callprototype") || tokens_.take_if(".calltargets")) {
    label = {.kind = Operand::Kind::prototype};
    skip_past(";");
  } else if (tokens_.take_if(".branchtargets")) {
    label = {.kind = Operand::Kind::list};
    do {
      count_items(1);
      label.parts.push_back(
          {.kind = Operand::Kind::label, .name = std::string(tokens_.expect(Tokens::Kind::name, "a label"))});
    } while (tokens_.take_if(","));
    tokens_.expect(";");
  }
  if (!scopes_.back().labels.try_emplace(name, std::move(label)).second)
    tokens_.fail(std::format("'{}' is declared twice", name));
}

void Parser::parse_statement() {
  count_items(1);
  Instruction instruction{.line = line_};
  if (tokens_.take_if("@")) {
    instruction.guard = parse_term();
    if (instruction.guard->kind != Operand::Kind::reg) tokens_.fail("a guard must be a register");
  }
  const std::string_view name = tokens_.expect(Tokens::Kind::name, "an instruction");
  if (!instruction.guard && tokens_.take_if(":")) return parse_label(name);
  instruction.opcode = name;
  while (tokens_.kind() == Tokens::Kind::directive) {
    count_items(1);
    instruction.modifiers.emplace_back(tokens_.take().substr(1));
  }
  if (tokens_.peek() != ";") {
    do instruction.operands.push_back(parse_operand());
    while (tokens_.take_if(","));
  }
  tokens_.expect(";");
  function().instructions.push_back(std::move(instruction));
}

Operand Parser::parse_group(Operand::Kind kind, std::string_view closing) {
  count_items(1);
  Operand group{.kind = kind};
  if (kind == Operand::Kind::list && tokens_.take_if(closing)) return group;
  do group.parts.push_back(parse_term());
  while (tokens_.take_if(","));
  tokens_.expect(closing);
  return group;
}

Operand Parser::parse_address() {
  Operand address{.kind = Operand::Kind::address, .parts = {parse_term()}};
  address.bits = parse_offset();
  Operand& base = address.parts.front();
  if (base.kind == Operand::Kind::variable) address.bits += std::exchange(base.bits, 0);
  // A texture's coordinates, which are kept so that the instruction can be refused by name.
  while (tokens_.take_if(","))
    address.parts.push_back(tokens_.take_if("{") ? parse_group(Operand::Kind::vector, "}").parts.front()
                                                 : parse_term());
  tokens_.expect("]");
  return address;
}

Operand Parser::parse_operand() {
  if (tokens_.take_if("[")) return parse_address();
  if (tokens_.take_if("(")) return parse_group(Operand::Kind::list, ")");
  Operand operand = tokens_.take_if("{") ? parse_group(Operand::Kind::vector, "}") : parse_term();
  if (!tokens_.take_if("|")) return operand;
  if (operand.kind != Operand::Kind::vector) operand = {.parts = {operand}};
  operand.kind = Operand::Kind::pair;
  operand.parts.push_back(parse_term());
  return operand;
}

Operand Parser::parse_term() {
  count_items(1);
  const bool is_negated = tokens_.take_if("!");
  Operand term = tokens_.is_at_number() ? tokens_.take_number() : parse_name();
  if (term.kind == Operand::Kind::variable || term.kind == Operand::Kind::integer) term.bits += parse_offset();
  if (is_negated && term.kind == Operand::Kind::integer) {
    term.bits = term.bits == 0 ? 1 : 0;
  } else {
    term.negated = is_negated;
  }
  return term;
}

Operand Parser::parse_name() {
  const std::string_view name = tokens_.expect(Tokens::Kind::name, "an operand");
  if (tokens_.kind() == Tokens::Kind::directive)
    return {.kind = Operand::Kind::special, .name = std::string(name).append(tokens_.take())};
  if (name == "_") return {};
  if (const std::optional<Operand> known = find(name)) return *known;
  return {.kind = name.starts_with('%') ? Operand::Kind::special : Operand::Kind::label, .name = std::string(name)};
}

std::uint64_t Parser::parse_offset() {
  std::uint64_t offset = 0;
  while (tokens_.take_if("+") || tokens_.peek() == "-") offset += tokens_.take_integer();
  return offset;
}

}  // namespace cellglass::lab::ptx::detail
