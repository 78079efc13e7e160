// The memory of a launch, the start of each block, and the report at the end.
#include <algorithm>
#include <cstring>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/lab/interpreter/machine.hpp"
#include "engine/lab/interpreter/names.hpp"

namespace cellglass::lab {
namespace detail {
namespace {

/// For the kernel's variables, registers and stacks, and for the checks' own records.
constexpr std::size_t most_memory = std::size_t{1} << 30;
/// CUDA keeps this much of each block's shared memory for cooperative groups.
constexpr std::size_t reserved_shared_bytes = 1024;
constexpr std::size_t most_static_shared_bytes = 48 << 10;

struct SpecialInputs {
  Dim3 thread, block, block_size, grid;
  std::uint32_t lane, warp;
  std::uint64_t clock, shared_bytes;
};

struct SpecialRegister {
  std::string_view name;
  std::uint64_t (*value)(const SpecialInputs& in, int axis);
};

constexpr SpecialRegister special_registers[] = {
    {"%tid", [](const SpecialInputs& in, int axis) -> std::uint64_t { return in.thread[axis]; }},
    {"%ntid", [](const SpecialInputs& in, int axis) -> std::uint64_t { return in.block_size[axis]; }},
    {"%ctaid", [](const SpecialInputs& in, int axis) -> std::uint64_t { return in.block[axis]; }},
    {"%nctaid", [](const SpecialInputs& in, int axis) -> std::uint64_t { return in.grid[axis]; }},
    {"%laneid", [](const SpecialInputs& in, int) -> std::uint64_t { return in.lane; }},
    {"%warpid", [](const SpecialInputs& in, int) -> std::uint64_t { return in.warp; }},
    {"%nwarpid", [](const SpecialInputs&, int) -> std::uint64_t { return 64; }},
    {"%smid", [](const SpecialInputs&, int) -> std::uint64_t { return 0; }},
    {"%nsmid", [](const SpecialInputs&, int) -> std::uint64_t { return 1; }},
    {"%gridid", [](const SpecialInputs&, int) -> std::uint64_t { return 1; }},
    {"%lanemask_eq", [](const SpecialInputs& in, int) -> std::uint64_t { return 1U << in.lane; }},
    {"%lanemask_lt", [](const SpecialInputs& in, int) -> std::uint64_t { return (1U << in.lane) - 1; }},
    {"%lanemask_le", [](const SpecialInputs& in, int) -> std::uint64_t { return (2U << in.lane) - 1; }},
    {"%lanemask_gt", [](const SpecialInputs& in, int) -> std::uint64_t { return ~((2U << in.lane) - 1); }},
    {"%lanemask_ge", [](const SpecialInputs& in, int) -> std::uint64_t { return ~((1U << in.lane) - 1); }},
    {"%dynamic_smem_size", [](const SpecialInputs& in, int) -> std::uint64_t { return in.shared_bytes; }},
    {"%reserved_smem_offset_1",
     [](const SpecialInputs&, int) -> std::uint64_t { return start_of_window(reserved_window, shared_window_bits); }},
    {"%clock", [](const SpecialInputs& in, int) -> std::uint64_t { return in.clock; }},
    {"%clock64", [](const SpecialInputs& in, int) -> std::uint64_t { return in.clock; }},
    {"%globaltimer", [](const SpecialInputs& in, int) -> std::uint64_t { return in.clock; }},
};

const SpecialRegister* special_named(std::string_view name) {
  const auto* found = std::ranges::find(special_registers, name.substr(0, name.find('.')), &SpecialRegister::name);
  return found == std::end(special_registers) ? nullptr : found;
}

Dim3 place_in(Dim3 size, std::uint32_t number) {
  return {number % size.x, number / size.x % size.y, number / size.x / size.y};
}

}  // namespace

bool is_known_special(std::string_view name) { return special_named(name) != nullptr && !name.ends_with(".w"); }

Machine::Machine(const Program& program, const KernelCall& call, const RunOptions& options)
    : program_(program),
      call_(call),
      options_(options),
      costs_(program.operations.size()),
      windows_(program.addresses.size()),
      shared_windows_(program.shared_windows),
      constants_(program.constants),
      warps_((volume(call.block) + 31) / 32),
      origins_(1) {}

ThreadId Machine::id_of(Thread thread) const {
  return {place_in(call_.grid, block_of(thread)), place_in(call_.block, within_block(thread))};
}

void Machine::take_memory(std::size_t bytes) {
  memory_taken_ += std::min(bytes, most_memory);
  if (memory_taken_ + ordering_.bytes() >= most_memory)
    stop(Finding::Kind::too_long, 0,
         "Running and checking this launch takes more than the interpreter's 1 GiB. Use smaller arrays or fewer "
         "threads.");
}

std::span<std::byte> Machine::allocate(std::size_t bytes) {
  take_memory(bytes);
  return storage_.emplace_back(bytes);
}

Region& Machine::add_region(std::string name, ptx::StateSpace space, std::size_t element_bytes,
                            std::span<std::byte> bytes) {
  return regions_.emplace_back(Region{std::move(name),
                                      space,
                                      element_bytes,
                                      bytes,
                                      {},
                                      {bytes.size(), space == ptx::StateSpace::shared, memory_taken_}});
}

void Machine::add_variables() {
  using enum ptx::StateSpace;
  shared_windows_[dynamic_window] = &add_region("the dynamic shared memory", shared, 0, allocate(call_.shared_bytes));
  shared_windows_[reserved_window] =
      &add_region("the reserved shared memory", shared, 0, allocate(reserved_shared_bytes));
  std::size_t static_bytes = 0;
  for (std::uint32_t k = 0; k < program_.addresses.size(); ++k) {
    const ptx::Variable& variable = program_.module->variables[k];
    if (!program_.is_used[k] || is_on_stack(program_.addresses[k]) || variable.space == parameter) continue;
    if (variable.space == shared && variable.bytes == 0) {
      shared_windows_[dynamic_window]->name = source_name_of(variable.name);
      continue;
    }
    if (variable.space == shared) static_bytes += std::min(variable.bytes, most_memory);
    if (static_bytes > most_static_shared_bytes)
      stop(Finding::Kind::compile_error, 0,
           "The kernel's __shared__ arrays take more than the 48 KiB that a block may declare.");
    Region& region = add_region(source_name_of(variable.name), variable.space, 0, allocate(variable.bytes));
    (variable.space == shared ? shared_windows_[(program_.addresses[k] >> shared_window_bits) - 1] : windows_[k]) =
        &region;
    std::copy_n(variable.initial.begin(), std::min(variable.initial.size(), variable.bytes), region.bytes.begin());
    for (const ptx::Variable::Relocation& relocation : variable.relocations) {
      const Address address = program_.address_of(relocation.target);
      if (variable.bytes >= sizeof address && relocation.at <= variable.bytes - sizeof address)
        std::memcpy(&region.bytes[relocation.at], &address, sizeof address);
    }
  }
}

void Machine::add_arguments() {
  const ptx::Function& kernel = program_.module->functions[program_.kernel];
  for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
    const CallArgument& argument = call_.arguments[k];
    std::vector<std::byte> value = argument.value;
    if (HostArray* array = argument.array) {
      auto known = std::ranges::find(arrays_, array, &std::pair<HostArray*, Region*>::first);
      if (known == arrays_.end()) {
        known = arrays_.insert(
            known, {array, &add_region(array->name, ptx::StateSpace::global, array->element_bytes, array->bytes)});
        known->second->defined.assign(array->initialised.begin(), array->initialised.end());
        windows_.push_back(known->second);
      }
      value = CallArgument::of(
                  start_of_window(static_cast<std::uint32_t>(program_.addresses.size() + (known - arrays_.begin()))))
                  .value;
    }
    windows_[kernel.parameters[k]] = &add_region(std::format("parameter {}", k + 1), ptx::StateSpace::parameter, 0,
                                                 storage_.emplace_back(std::move(value)));
  }
}

CallFrame& Machine::frame_at(Warp& warp, std::uint32_t depth) {
  if (depth < warp.frames.size()) return warp.frames[depth];
  const std::size_t level = depth == 0 ? 0 : 1;
  const std::size_t bytes = std::min(program_.stack_bytes[level], most_memory);
  take_memory(program_.registers[level] * sizeof(Register) + 64 * bytes);
  return warp.frames.emplace_back(CallFrame{std::vector<Register>(program_.registers[level]), bytes,
                                            std::vector<std::byte>(32 * bytes), std::vector<std::uint8_t>(32 * bytes)});
}

void Machine::set_special_registers(Warp& warp, bool only_clocks) {
  SpecialInputs in{.block = place_in(call_.grid, block_),
                   .block_size = call_.block,
                   .grid = call_.grid,
                   .warp = warp.index,
                   .clock = instructions_,
                   .shared_bytes = call_.shared_bytes};
  for (std::size_t k = 0; k < program_.specials.size(); ++k) {
    const std::string& name = program_.specials[k];
    const bool is_clock = name.starts_with("%clock") || name == "%globaltimer";
    const bool is_of_block = name.starts_with("%ctaid");
    if (!is_clock && (only_clocks || (!is_of_block && block_ > 0))) continue;
    const int axis = name.ends_with(".y") ? 1 : name.ends_with(".z") ? 2 : 0;
    const SpecialRegister& special = *special_named(name);
    ptx::Lanes& lanes = warp.own[first_special_register + k].lanes;
    lanes.fill(special.value(in, axis));
    for (in.lane = 0; !is_clock && !is_of_block && in.lane < 32; ++in.lane) {
      in.thread = place_in(call_.block, warp.index * 32 + in.lane);
      lanes[in.lane] = special.value(in, axis);
    }
    in.lane = 0;
  }
}

void Machine::begin_warp(Warp& warp, std::uint32_t index) {
  const std::uint64_t threads = std::min<std::uint64_t>(volume(call_.block) - index * 32, 32);
  warp.index = index;
  warp.live = static_cast<std::uint32_t>((std::uint64_t{1} << threads) - 1);
  warp.at_collective = warp.at_barrier = warp.yielded = 0;
  warp.counters.fill(program_.starts[program_.kernel]);
  warp.depths.fill(0);
  warp.own.resize(first_special_register + program_.specials.size());
  set_special_registers(warp, false);
  CallFrame& frame = frame_at(warp, 0);
  frame.function.fill(program_.kernel);
  std::ranges::fill(frame.defined, 0);
  for (Register& one : frame.registers) {
    one.undefined = ~0U;
    one.origin = 0;
  }
}

void Machine::begin_block(std::uint32_t block) {
  block_ = block;
  is_traced_ = options_.traces_every_block || options_.traced_block == place_in(call_.grid, block);
  ordering_.begin_block(block, static_cast<std::uint32_t>(volume(call_.block)));
  arrived_warps_ = {};
  if (!stored_origins_.empty()) stored_origins_.clear();
  for (Region* region : shared_windows_) {
    if (region == shared_windows_[reserved_window]) continue;
    region->defined.assign(region->bytes.size(), 0);
    std::ranges::fill(region->bytes, std::byte{});
  }
  for (std::uint32_t k = 0; k < warps_.size(); ++k) begin_warp(warps_[k], k);
}

void Machine::finish_report() {
  // A read that races with the first write may be interpreted before it. The race is then the cause.
  const std::vector<Finding> all = report_.findings;
  const auto array_of = [](const Finding& finding) { return finding.element.substr(0, finding.element.find('[')); };
  std::erase_if(report_.findings, [&](const Finding& read) {
    return read.kind == Finding::Kind::uninitialised && std::ranges::any_of(all, [&](const Finding& race) {
             return race.kind == Finding::Kind::race && (race.line == read.line || race.other_line == read.line) &&
                    race.line != race.other_line && array_of(race) == array_of(read);
           });
  });
  for (std::size_t k = 0; k < costs_.size(); ++k) {
    if (costs_[k].warp_instructions == 0) continue;
    report_.costs += costs_[k];
    report_.line_costs[program_.operations[k].line] += costs_[k];
  }
  for (const auto& [array, region] : arrays_) array->initialised.assign(region->defined.begin(), region->defined.end());
}

RunReport Machine::run() {
  try {
    if (volume(call_.grid) > most_blocks)
      stop(Finding::Kind::too_long, 0, "The interpreter runs at most 4,194,304 blocks. Use a smaller grid.");
    add_variables();
    add_arguments();
    for (std::uint32_t block = 0; block < volume(call_.grid); ++block) {
      begin_block(block);
      run_block();
      if (block % 16 == 0) check_limits(0);
    }
  } catch (const Stop&) {
    report_.finished = false;
  }
  finish_report();
  return std::move(report_);
}

}  // namespace detail

void check_launch_shape(const KernelCall& call) {
  const Dim3 block = call.block;
  if (std::min({block.x, block.y, block.z}) == 0 || std::max(block.x, block.y) > 1024 || block.z > 64 ||
      volume(block) > 1024)
    throw InputError(std::format("a block has 1 to 1,024 threads, and at most 64 along z, not {} x {} x {}", block.x,
                                 block.y, block.z));
  const Dim3 grid = call.grid;
  if (std::min({grid.x, grid.y, grid.z}) == 0 || grid.x >> 31 != 0 || std::max(grid.y, grid.z) > 65535)
    throw InputError(std::format(
        "a grid has at least one block, and at most 2^31 - 1 along x and 65,535 along y and z, not {} x {} x {}",
        grid.x, grid.y, grid.z));
  if (call.shared_bytes > 227 << 10)
    throw InputError(
        std::format("no GPU gives a block {} bytes of shared memory; an H100 gives 232,448", call.shared_bytes));
}

RunReport interpret(const ptx::Module& module, const KernelCall& call, const RunOptions& options) {
  check_launch_shape(call);
  const auto kernel = std::ranges::find_if(module.functions, [&](const ptx::Function& function) {
    return function.is_kernel && function.is_defined && function.name == call.entry;
  });
  if (kernel == module.functions.end()) throw InputError(std::format("there is no kernel '{}'", call.entry));
  if (call.arguments.size() != kernel->parameters.size())
    throw InputError(
        std::format("the kernel takes {} arguments, not {}", kernel->parameters.size(), call.arguments.size()));
  for (std::size_t k = 0; k < call.arguments.size(); ++k) {
    const HostArray* array = call.arguments[k].array;
    const std::size_t given = array != nullptr ? sizeof(detail::Address) : call.arguments[k].value.size();
    if (const std::size_t wanted = module.variables[kernel->parameters[k]].bytes; given != wanted)
      throw InputError(std::format("the kernel's argument {} takes {} bytes, not {}", k + 1, wanted, given));
    if (array != nullptr && !array->initialised.empty() && array->initialised.size() != array->bytes.size())
      throw InputError(std::format("'{}' needs a flag for each of its bytes, or none", array->name));
  }
  if (kernel->most_threads != 0 && volume(call.block) > kernel->most_threads)
    throw InputError(std::format("the kernel's __launch_bounds__ allow {} threads in a block, not {}",
                                 kernel->most_threads, volume(call.block)));
  const detail::Program program = detail::decode(module, static_cast<std::uint32_t>(kernel - module.functions.begin()));
  if (!program.unsupported.empty()) return {.findings = program.unsupported, .finished = false};
  return detail::Machine(program, call, options).run();
}

}  // namespace cellglass::lab
