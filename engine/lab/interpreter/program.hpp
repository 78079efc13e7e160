// A kernel and all that it calls, decoded once into operations that are quick to run.
#pragma once

#include "engine/lab/finding.hpp"
#include "engine/lab/interpreter/addresses.hpp"
#include "engine/lab/ptx/arithmetic.hpp"

namespace cellglass::lab::detail {

/// One register across a warp.
struct Register {
  ptx::Lanes lanes{};
  std::uint32_t undefined = 0;  ///< the lanes whose value comes from something that had none
  std::uint32_t origin = 0;     ///< which says what, as an index into Machine::origins_
};

/// Where an operand is: in the running call's registers, among the program's constants, or among the warp's own.
struct Slot {
  enum Bank : std::uint8_t { frame, constants, warp };
  Bank bank = constants;
  std::uint32_t index = 0;

  bool operator==(const Slot&) const = default;
};

/// The registers of Slot::warp, which are followed by the special ones in use.
enum WarpRegister : std::uint8_t { sink_register, carry_register, first_special_register };

struct Operation {
  enum class Kind : std::uint8_t {
    arithmetic,
    stack_address,
    convert_address,
    test_space,
    active_mask,
    nothing,
    load,
    store,
    atomic,
    fence,
    branch,
    branch_by_index,
    call,
    print,
    fail_assertion,
    leave,
    exit,
    trap,
    collective,
    barrier
  };
  enum class Collective : std::uint8_t {
    sync,
    shuffle_up,
    shuffle_down,
    shuffle_xor,
    shuffle_index,
    all,
    any,
    uniform,
    ballot,
    match_any,
    match_all,
    reduce
  };
  enum class Barrier : std::uint8_t { sync, arrive, count, all, any };

  Kind kind = Kind::nothing;
  bool is_guarded = false, guard_is_negated = false;
  Slot guard;
  std::uint32_t next = 0;    ///< the operation that follows, unless it branches
  std::uint32_t target = 0;  ///< of a branch
  std::vector<Slot> inputs, outputs;

  ptx::Arithmetic::Run run = nullptr;
  std::uint32_t mode = 0;
  bool selects = false;
  std::optional<bool> decided_by;  ///< a value of either predicate that settles the result, whatever the other holds

  // An access takes its address from the first input, and any values from the rest.
  ptx::StateSpace space = ptx::StateSpace::generic;
  std::uint8_t width = 0, elements = 1;
  bool is_signed = false;
  bool is_volatile = false;
  bool is_strong = false;  ///< atomic, volatile, relaxed, acquire or release
  bool releases = false;
  bool is_block_scope = false;
  bool replaces = false;  ///< an atomic that does not look at the old value
  bool compares = false;  ///< compare-and-swap
  /// For a load that the compiler made ahead of its branch: the value is wanted only where this predicate has this
  /// value.
  std::optional<std::pair<Slot, bool>> wanted_if;
  std::uint64_t offset = 0;
  ptx::Combine combine = nullptr;

  // A collective's last input is its mask. A barrier's are its number, its threads or 0, and its predicate.
  Collective collective = Collective::sync;
  Barrier barrier = Barrier::sync;
  bool negates = false;  ///< the predicate

  std::vector<std::uint32_t> targets;             ///< of a branch by index
  std::vector<std::uint32_t> arguments, results;  ///< of a call, in Module::variables

  int line = 0;
  const ptx::Instruction* source = nullptr;
};

struct Program {
  static constexpr std::uint32_t unreached = ~0U;

  const ptx::Module* module = nullptr;
  std::uint32_t kernel = 0;
  /// Within a function, in an order in which the lanes that are furthest behind can catch the others up.
  std::vector<Operation> operations;
  std::vector<std::uint32_t> starts;  ///< of each function
  std::vector<Register> constants;
  std::vector<std::string> specials;

  std::vector<Address> addresses;          ///< of each variable; generic, but for shared ones
  std::vector<bool> is_used;               ///< by each variable
  std::vector<std::size_t> stack_offsets;  ///< of each variable on the stack, within its call's frame
  /// For the kernel itself, and the most for anything that it calls.
  std::array<std::size_t, 2> stack_bytes{}, registers{};
  std::uint32_t shared_windows = 0;

  std::vector<Finding> unsupported;

  Address address_of(const ptx::Operand& variable_or_function) const;
};

/// The first two windows of shared memory.
enum SharedWindow : std::uint8_t { dynamic_window, reserved_window, first_static_window };

/// Variable k has window k, if it is neither shared nor on the stack.
Program decode(const ptx::Module& module, std::uint32_t kernel);

/// The compiler turns `c ? tile[i] : x` into a load by every lane and a selection. This moves such a load down to its
/// selection, and notes which lanes want it. It does the same for `c && tile[i] > x`.
void mark_speculative_loads(std::vector<Operation>& function);

/// Whether the machine has such a special register.
bool is_known_special(std::string_view name);

/// The instructions that can be reached, each after all that lead to it, and each loop's before what follows the loop.
/// `successors` has an entry for each instruction.
std::vector<std::uint32_t> in_convergent_order(const std::vector<std::vector<std::uint32_t>>& successors);

}  // namespace cellglass::lab::detail
