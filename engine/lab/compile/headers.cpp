#include "engine/lab/compile/headers.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <vector>

#include "engine/core/embedded.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/compile/toolkit.hpp"

namespace cellglass {
std::span<const EmbeddedFile> embedded_lab_headers();
}

namespace cellglass::lab {
namespace {

/// These are empty, since NVRTC and the prelude declare what they would.
constexpr std::string_view usual_headers[] = {"cuda_runtime.h",
                                              "cuda_runtime_api.h",
                                              "cuda.h",
                                              "device_launch_parameters.h",
                                              "device_functions.h",
                                              "vector_types.h",
                                              "vector_functions.h",
                                              "math_constants.h",
                                              "assert.h",
                                              "float.h",
                                              "limits.h",
                                              "math.h",
                                              "stdbool.h",
                                              "stddef.h",
                                              "stdint.h",
                                              "stdio.h",
                                              "stdlib.h",
                                              "string.h",
                                              "cassert",
                                              "cfloat",
                                              "climits",
                                              "cmath",
                                              "cstddef",
                                              "cstdint",
                                              "cstdio",
                                              "cstdlib",
                                              "cstring"};

/// How the names of NVIDIA's headers begin. A submission's own text can ask for all but the last two.
constexpr std::string_view library_prefixes[] = {
    "cooperative_groups", "cuda_fp16.h", "cuda_bf16.h", "cuda/", "cub/", "nv/", "thrust/"};
constexpr const char* own_groups_name = "cellglass_groups.h";
constexpr std::string_view name_characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./";

bool is_library_header(std::string_view name) {
  return name.find_first_not_of(name_characters) == name.npos && name.find("..") == name.npos &&
         std::ranges::any_of(library_prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// Whatever follows a '<' or a quotation mark and might be one of them. A name that is missed is only not offered.
std::vector<std::string> library_headers_named_in(std::string_view source) {
  std::vector<std::string> names;
  for (std::size_t at = 0; (at = source.find_first_of("<\"", at)) != source.npos;) {
    ++at;
    const std::string_view name = source.substr(at, source.find_first_not_of(name_characters, at) - at);
    const bool is_internal = name.starts_with("nv/") || name.starts_with("thrust/") || name.starts_with("cub/device/");
    if (is_library_header(name) && !is_internal && name.size() < 200) names.emplace_back(name);
  }
  return names;
}

/// NVRTC cannot compile CUB's own cub.cuh, which has host code. This one has only the primitives that `source` names,
/// since each takes time to compile.
std::string cub_umbrella(std::string_view source) {
  constexpr std::pair<std::string_view, std::string_view> primitives[] = {
      {"BlockAdjacentDifference", "block/block_adjacent_difference"},
      {"BlockDiscontinuity", "block/block_discontinuity"},
      {"BlockExchange", "block/block_exchange"},
      {"BlockHistogram", "block/block_histogram"},
      {"BlockLoad", "block/block_load"},
      {"LoadDirect", "block/block_load"},
      {"BlockMergeSort", "block/block_merge_sort"},
      {"BlockRadixRank", "block/block_radix_rank"},
      {"BlockRadixSort", "block/block_radix_sort"},
      {"BlockReduce", "block/block_reduce"},
      {"BlockRunLengthDecode", "block/block_run_length_decode"},
      {"BlockScan", "block/block_scan"},
      {"BlockShuffle", "block/block_shuffle"},
      {"BlockStore", "block/block_store"},
      {"StoreDirect", "block/block_store"},
      {"WarpExchange", "warp/warp_exchange"},
      {"WarpLoad", "warp/warp_load"},
      {"WarpMergeSort", "warp/warp_merge_sort"},
      {"WarpReduce", "warp/warp_reduce"},
      {"WarpScan", "warp/warp_scan"},
      {"WarpStore", "warp/warp_store"},
      {"ThreadLoad", "thread/thread_load"},
      {"ThreadStore", "thread/thread_store"},
      {"ThreadReduce", "thread/thread_reduce"}};
  std::string text = "#include <cub/util_ptx.cuh>\n#include <cub/thread/thread_operators.cuh>\n";
  for (const auto& [word, header] : primitives) {
    if (source.find(word) != source.npos) text.append("#include <cub/").append(header).append(".cuh>\n");
  }
  return text;
}

/// Reads NVIDIA's headers, following their includes.
class HeaderLoader {
 public:
  HeaderLoader(std::map<std::string, std::string>& loaded, std::string_view source)
      : loaded_(loaded), source_(source), folder_(find_cuda_headers()) {}

  void load(std::vector<std::string> wanted) {
    while (!wanted.empty()) {
      const std::string name = std::move(wanted.back());
      wanted.pop_back();
      if (loaded_.contains(name)) continue;
      std::stringstream text;
      if (name == "cub/cub.cuh") {
        text << cub_umbrella(source_);
      } else if (const std::filesystem::path path = path_of(name); !path.empty()) {
        text << std::ifstream(path).rdbuf();
      } else if (name == "cooperative_groups.h" || name == "cooperative_groups/reduce.h" ||
                 name == "cooperative_groups/scan.h") {
        loaded_[own_groups_name] = find_embedded(embedded_lab_headers(), own_groups_name);
        text << "#include <" << own_groups_name << ">";
      } else {
        continue;
      }
      // Thrust builds the names of these two with a macro.
      if (name.starts_with("thrust/")) {
        wanted.insert(wanted.end(),
                      {"thrust/system/cuda/detail/execution_policy.h", "thrust/system/cpp/detail/execution_policy.h"});
      }
      std::string& kept = loaded_[name];
      for (std::string line; std::getline(text, line); kept.append(line).push_back('\n')) {
        if (std::string next = follow_include(line, name); !next.empty()) wanted.push_back(std::move(next));
      }
    }
  }

 private:
  std::filesystem::path path_of(const std::string& name) const {
    if (!is_library_header(name)) return {};
    std::error_code ignored;
    for (std::filesystem::path path : {folder_ / "cccl" / name, folder_ / name}) {
      if (is_regular_file(path, ignored)) return path;
    }
    return {};
  }

  /// What the line includes, if anything. A relative name is written out in full, since a header in memory has no
  /// folder.
  std::string follow_include(std::string& line, const std::string& includer) const {
    const std::string_view directive = trimmed(line);
    if (!directive.starts_with('#') || !trimmed(directive.substr(1)).starts_with("include")) return "";
    const std::size_t open = line.find_first_of("<\""), close = line.find_first_of(">\"", open + 1);
    if (open == line.npos || close == line.npos) return "";
    std::string name = line.substr(open + 1, close - open - 1);
    if (line[open] == '<') return name;
    std::string beside = std::filesystem::path(includer).replace_filename(name).lexically_normal().string();
    if (path_of(beside).empty()) return name;
    line = "#include <" + beside + ">";
    return beside;
  }

  std::map<std::string, std::string>& loaded_;
  std::string_view source_;
  std::filesystem::path folder_;
};

}  // namespace

std::map<std::string, std::string> headers_for(std::string_view source) {
  std::map<std::string, std::string> headers;
  headers[prelude_name] = find_embedded(embedded_lab_headers(), prelude_name);
  for (const std::string_view name : usual_headers) headers[std::string(name)] = "\n";
  if (auto named = library_headers_named_in(source); !named.empty())
    HeaderLoader(headers, source).load(std::move(named));
  return headers;
}

std::string allowed_headers() {
  std::string list;
  for (const std::string_view name : usual_headers) list.append(name).append(", ");
  return list +
         "cooperative_groups.h, cooperative_groups/..., cuda_fp16.h, cuda_bf16.h, cuda/atomic, "
         "cuda/std/..., cub/cub.cuh, cub/warp/... and cub/block/...";
}

}  // namespace cellglass::lab
