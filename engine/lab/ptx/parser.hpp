// Reads a module in one pass. Declarations are in parser.cpp, and the insides of functions in statements.cpp.
#pragma once

#include <array>
#include <map>
#include <set>
#include <utility>

#include "engine/lab/ptx/tokens.hpp"

namespace cellglass::lab::ptx::detail {

class Parser {
 public:
  Parser(std::string_view text, std::string_view source_name);
  Module parse();

 private:
  struct RegisterRange {
    std::uint32_t first, count;
  };
  struct Scope {
    std::size_t first_instruction = 0;
    std::map<std::string_view, Operand> names;         ///< of registers, variables and functions
    std::map<std::string_view, RegisterRange> ranges;  ///< "%r<5>" is under "%r"
    std::map<std::string_view, Operand> labels;        ///< which may be used before they are declared
  };
  struct Declaration {
    std::string_view name, type;
    Variable variable;
    bool is_unsized = false;
  };
  /// A file, a line and a column.
  using Place = std::array<std::uint64_t, 3>;

  void find_source_files(Tokens tokens, std::string_view source_name);
  void parse_directive();
  void skip_numbers();
  void skip_past(std::string_view token);

  std::optional<StateSpace> take_space();
  Declaration parse_type(StateSpace space);
  Declaration parse_declarator(Declaration type);
  void parse_variables(StateSpace space);
  void parse_initialiser(const Declaration& declaration, Variable& variable);
  void parse_initial_value(std::string_view type_name, Variable& variable);
  Variable::Relocation parse_relocation(std::size_t at);
  std::uint32_t add_variable(Variable variable);

  std::vector<Declaration> parse_parameters();
  void add_parameters(std::vector<Declaration> declarations, std::vector<std::uint32_t>& variables);
  void parse_function(bool is_kernel);
  void parse_function_directives();

  void parse_body();
  void open_scope();
  void close_scope();
  void resolve_label(Operand& operand, bool may_be_list);
  void parse_registers();
  void parse_location();
  void parse_label(std::string_view name);
  void parse_statement();
  Operand parse_operand();
  Operand parse_group(Operand::Kind kind, std::string_view closing);
  Operand parse_address();
  Operand parse_term();
  Operand parse_name();
  std::uint64_t parse_offset();
  std::optional<Operand> find(std::string_view name) const;
  void declare(std::string_view name, Operand::Kind kind, std::uint32_t index);
  void count_items(std::size_t items);

  Function& function() { return module_.functions[*function_]; }

  Tokens tokens_;
  Module module_;
  std::vector<Scope> scopes_{1};  ///< the module's is first
  std::optional<std::uint32_t> function_;
  std::set<std::uint64_t> source_files_;
  std::map<Place, int> source_lines_;  ///< of each place, when it was last named
  int line_ = 0;
  std::size_t items_ = 0, initial_bytes_ = 0;
};

}  // namespace cellglass::lab::ptx::detail
