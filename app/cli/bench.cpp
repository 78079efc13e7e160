// cellglass bench: our kernels against their baselines.
#include "app/bench/bench.hpp"

#include <algorithm>
#include <format>
#include <iostream>

#include "app/cli/output.hpp"
#include "app/text/wording.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

Json or_null(const auto& value) { return value ? Json(*value) : Json(); }

Json as_json(const BenchRow& row) {
  return {{"name", row.full_name()},
          {"items", row.items},
          {"median_us", row.median_us > 0 ? Json(row.median_us) : Json()},
          {"baseline_us", or_null(row.baseline_us)},
          {"floor_us", or_null(row.floor_us)},
          {"bytes", or_null(row.bytes)},
          {"verified", row.verified},
          {"meets_target", or_null(row.meets_goal())},
          {"note", row.note}};
}

std::vector<std::string> as_cells(const BenchRow& row) {
  if (row.median_us == 0) return {row.full_name(), "not run: " + row.note};
  std::string target = "–";
  if (const std::optional<bool> met = row.meets_goal()) {
    target = (row.goal.most_us ? as_time(*row.goal.most_us) : std::format("{:.3g}x", *row.goal.speedup)) +
             (*met ? " met" : " missed");
  }
  const double rate = static_cast<double>(row.items) / row.median_us;
  return {row.full_name(),
          as_time(row.median_us),
          rate < 0.001 ? "–" : std::format("{:.{}f}", rate, rate < 1 ? 3 : 1),
          as_time(row.baseline_us.value_or(0)),
          row.baseline_us ? std::format("{:.2f}x", *row.baseline_us / row.median_us) : "–",
          as_time(row.floor_us.value_or(0)),
          target,
          row.verified ? "yes" : "NO",
          row.note};
}

}  // namespace

void bench(const Arguments& arguments) {
  const std::string wanted = arguments.suite.substr(0, arguments.suite.find('/'));
  std::vector<std::string> names;
  for (const Suite& suite : bench_suites()) names.emplace_back(suite.name);
  if (!wanted.empty() && std::ranges::count(names, wanted) == 0) throw InputError(unknown_name("suite", wanted, names));

  DeviceOptions options = arguments.device;
  if (wanted == "cpu" || wanted == "lab") options.backend = BackendChoice::cpu;
  Device device(options);
  tell_of_fallback(device.fallback_reason());
  std::vector<BenchRow> rows;
  const Bench bench{device.options(), arguments.shrink, arguments.suite, [&](const BenchRow& row) {
                      std::cerr << row.full_name() << ": " << as_time(row.median_us) << '\n';
                      rows.push_back(row);
                    }};
  // With no suite named, a GPU runs the GPU's suites and a CPU runs its own. The lab's runs only by name.
  for (const Suite& suite : bench_suites()) {
    const std::string_view name = suite.name;
    if (wanted.empty() ? name != "lab" && device.is_gpu() != (name == "cpu") : wanted == name) suite.run(bench);
  }
  if (rows.empty()) throw InputError("no row's name starts with '" + arguments.suite + "'");

  Json result{{"device", device.backend().name()}, {"rows", Json::array()}};
  std::vector<std::vector<std::string>> table{
      {"row", "time", "M items/s", "baseline", "speed-up", "floor", "target", "verified", ""}};
  for (const BenchRow& row : rows) {
    result["rows"].push_back(as_json(row));
    table.push_back(as_cells(row));
  }
  if (arguments.json) {
    print_result(arguments, result);
  } else {
    std::cout << device.backend().name() << '\n';
    print_table(table);
  }
  if (std::ranges::any_of(rows, [](const BenchRow& row) { return row.median_us > 0 && !row.verified; }))
    throw Error("a result differs from its baseline's, so its time does not count");
}

}  // namespace cellglass
