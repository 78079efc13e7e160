// PTX as it is written, with every name resolved. Nothing here says what an instruction does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cellglass::lab::ptx {

enum class StateSpace : std::uint8_t { generic, global, shared, local, constant, parameter };

struct Operand {
  enum class Kind : std::uint8_t {
    sink,       ///< "_"
    reg,        ///< `index` is below Function::registers
    special,    ///< `name` is such as "%tid.x"
    integer,    ///< `bits` is in two's complement
    f32,        ///< `bits` are the float's
    f64,        ///< and the double's
    variable,   ///< `index` is in Module::variables, and `bits` an offset from its address
    function,   ///< `index` is in Module::functions
    label,      ///< `index` is the instruction that it marks, which may be one past the last
    address,    ///< "[part + bits]", with one part: a register, a variable or an integer
    vector,     ///< "{parts}"
    pair,       ///< "part|part"
    list,       ///< "(parts)" of a call, or the labels of a ".branchtargets"
    prototype,  ///< of an indirect call
  };

  Kind kind = Kind::sink;
  bool negated = false;  ///< "!p"
  std::uint32_t index = 0;
  std::uint64_t bits = 0;
  std::string name;
  std::vector<Operand> parts;
};

struct Instruction {
  std::string opcode;                  ///< "ld"
  std::vector<std::string> modifiers;  ///< "global", "f32"
  std::optional<Operand> guard;        ///< "@p" or "@!p"
  std::vector<Operand> operands;
  /// In the student's file: the innermost line there, if it was inlined from a header. 0 if there is none.
  int line = 0;

  bool has(std::string_view modifier) const;
  /// "ld.global.f32".
  std::string name() const;
};

struct Variable {
  /// An initialiser that is the address of a variable or a function, 8 bytes wide.
  struct Relocation {
    std::size_t at;
    Operand target;
    bool is_generic;
  };

  std::string name;
  StateSpace space = StateSpace::global;
  std::size_t bytes = 0;  ///< 0 for dynamic shared memory
  std::size_t alignment = 1;
  std::vector<std::byte> initial;  ///< no longer than `bytes`; the rest is zero
  std::vector<Relocation> relocations;
  std::optional<std::uint32_t> function;  ///< that declares it, in whatever scope
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool is_defined = false;                         ///< false for such as vprintf
  std::vector<std::uint32_t> parameters, results;  ///< in Module::variables
  std::uint32_t registers = 0;                     ///< of every type and scope, numbered together
  std::uint32_t most_threads = 0;                  ///< from __launch_bounds__; 0 if there are none
  std::vector<Instruction> instructions;
};

struct Module {
  std::vector<Variable> variables;
  std::vector<Function> functions;
};

/// What a module may hold. An item is a declaration, a source position, an instruction, a modifier or an operand.
inline constexpr std::size_t most_text_bytes = 64 << 20, most_items = 4 << 20;
inline constexpr std::size_t most_variable_bytes = std::size_t{1} << 40;
inline constexpr std::size_t most_registers = 1 << 20, most_nested_scopes = 64;  ///< in each function

/// `source_name` ends the path of the student's file. Throws InputError, with the line of the PTX, for what it cannot
/// read.
Module parse_module(std::string_view text, std::string_view source_name);

}  // namespace cellglass::lab::ptx
