#include "engine/lab/compiler.hpp"

#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <format>
#include <fstream>
#include <future>
#include <thread>

#include "engine/lab/interpreter.hpp"
#include "tests/support/support.hpp"

namespace cellglass::lab::compiler_test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* empty_kernel = "__global__ void k() {}";

/// Each as "kind:line: message".
std::string findings_of(const CompiledFile& file) {
  std::string text;
  for (const Finding& finding : file.findings)
    text += std::format("{}:{}: {}\n", name_of(finding.kind), finding.line, finding.message);
  return text;
}

/// Each as "name: type, bytes", with a star after the name of a pointer.
std::vector<std::string> parameters_of(const KernelSignature& kernel) {
  std::vector<std::string> texts;
  texts.reserve(kernel.parameters.size());
  for (const KernelParameter& p : kernel.parameters)
    texts.push_back(std::format("{}{}: {}, {}", p.name, p.is_pointer ? "*" : "", p.type, p.bytes));
  return texts;
}

/// The last line expands `seed` 2^doublings times.
std::string doubling_macros(std::string_view seed, int doublings) {
  std::string text = std::format("#define M0 {}\n", seed);
  for (int k = 1; k <= doublings; ++k) text += std::format("#define M{} M{} M{}\n", k, k - 1, k - 1);
  return text + std::format("M{}\n", doublings);
}

CompileOptions with_shell_as_worker(const std::string& script) { return {.worker = {"/bin/sh", {"-c", script}}}; }

/// Sets an environment variable while it lives.
class VariableSetting {
 public:
  VariableSetting(const char* name, const char* value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, value, 1);
  }
  ~VariableSetting() { setenv(name_, before_.c_str(), 1); }

 private:
  const char* name_;
  std::string before_;
};

template <class Condition>
bool comes_true(Condition condition) {
  for (int tries = 0; tries < 1000 && !condition(); ++tries) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return condition();
}

TEST(Compiler, GivesEachKernelItsNameAndParameters) {
  const CompiledFile file = compile(R"(
    struct Grid { float side; int cells[3]; };
    typedef float* Floats;
    __global__ void plain(const float* __restrict__ in, /* not, this */ uint32_t out[], Grid grid, char, double dt = 1) {}
    // __global__ void bounded(int old_name) {}
    __global__ void __launch_bounds__(128, 2) bounded(int (*rows)[4]) {}
    extern "C" __global__ void unmangled(Floats x, const size_t n, float3 shift) {}
    namespace week1 { __global__ void nested(short s) {} extern "C" __global__ void both(const int* keys, int n) {} }
    namespace { __global__ void hidden(bool flag) {} }
    template <unsigned size, class T = int> __global__ void scan(T* values) {}
    template __global__ void scan<64, float>(float*);)",
                                    {.instantiate = {"scan<256>"}});
  ASSERT_EQ(findings_of(file), "");
  EXPECT_THAT(parameters_of(file.kernel("plain")), ElementsAre("in*: float const*, 8", "out*: unsigned int*, 8",
                                                               "grid: Grid, 16", "arg3: char, 1", "dt: double, 8"));
  EXPECT_THAT(parameters_of(file.kernel("bounded")), ElementsAre("rows*: int (*) [4], 8"));
  EXPECT_THAT(parameters_of(file.kernel("both")), ElementsAre("keys*: const int*, 8", "n: int, 4"));
  EXPECT_EQ(file.kernel("nested").name, "week1::nested");
  EXPECT_THAT(parameters_of(file.kernel("hidden")), ElementsAre("flag: bool, 1"));
  EXPECT_THAT(parameters_of(file.kernel("scan<256>")), ElementsAre("values*: int*, 8"));
  EXPECT_THAT(parameters_of(file.kernel("scan<64,float>")), ElementsAre("values*: float*, 8"));
  EXPECT_THAT(parameters_of(file.kernel("unmangled")),
              ElementsAre("x*: float*, 8", "n: unsigned long, 8", "shift: float3, 12"));
  EXPECT_EQ(file.kernel("_Z7boundedPA4_i").name, "bounded");
  EXPECT_THAT([&] { file.kernel("scan"); }, refused_with("several kernels"));
  EXPECT_THAT([&] { file.kernel("plane"); }, refused_with("plain"));
}

TEST(Compiler, TakesWhatNvccTakesWithNoExecutionSpace) {
  const std::string text = R"(constexpr int twice(int n) { return 2 * n; }
    __global__ void k(int* p) { p[twice(2)] = [](auto a, auto b) { return max(a, b); }(p[1], p[2]); }
    )";
  EXPECT_EQ(findings_of(compile(text)), "");
  EXPECT_THAT(findings_of(compile(text + "int main() {}")),
              testing::StartsWith("compile-error:3: main() is host code"));
}

TEST(Compiler, TellsOverloadsApart) {
  const CompiledFile file = compile("__global__ void k(int* counts) {}\n__global__ void k(float* masses) {}");
  EXPECT_EQ(file.kernel("_Z1kPi").parameters[0].name, "counts");
  EXPECT_EQ(file.kernel("_Z1kPf").parameters[0].name, "masses");
}

TEST(Compiler, HasTheUsualNamesWithOrWithoutTheirHeaders) {
  const std::string uses = R"(using namespace std;
    static_assert(INT_MAX == (1u << 31) - 1 && UINT32_MAX + 1 == 0 && INT64_MIN + INT64_MAX == -1 && sizeof(size_t) == 8);
    static_assert(__builtin_bit_cast(int, FLT_MAX) == 0x7f7fffff && __builtin_bit_cast(int, FLT_MIN) == 0x00800000);
    static_assert(1 + FLT_EPSILON > 1 && 1 + FLT_EPSILON / 2 == 1 && INFINITY > DBL_MAX && M_PI == 0x1.921fb54442d18p1);
    const float gravity = 9.81f;
    __constant__ float table[] = {-INFINITY, NAN};
    __global__ void k(float* x, std::uint32_t n, std::size_t m) {
      assert(x != NULL);
      std::printf("%f", std::sqrt(x[n]) + std::floor(x[m]) + std::abs(x[0]) + std::isnan(table[n]) + fminf(gravity, x[1]));
    })";
  std::string includes;
  for (const char* name :
       {"cuda_runtime.h", "cuda.h", "device_launch_parameters.h", "stdio.h", "stdlib.h", "math.h", "assert.h",
        "stdint.h", "float.h", "limits.h", "cstdio", "cstdlib", "cmath", "cassert", "cstdint", "cfloat", "climits"}) {
    includes += std::format("#include <{0}>\n#include \"{0}\"\n", name);
  }
  EXPECT_EQ(findings_of(compile(uses)), "");
  EXPECT_EQ(findings_of(compile(includes + uses)), "");
}

TEST(Compiler, HasNvidiasLibraries) {
  const CompiledFile file = compile(R"(
    #include <cooperative_groups.h>
    #include <cooperative_groups/reduce.h>
    #include <cooperative_groups/scan.h>
    #include <cub/cub.cuh>
    #include <cub/warp/warp_reduce.cuh>
    #include <cuda/atomic>
    #include <cuda/std/limits>
    #include <cuda_fp16.h>
    namespace cg = cooperative_groups;
    __global__ void k(int* x, __half* h) {
      __shared__ cub::BlockScan<int, 64>::TempStorage scan;
      __shared__ cub::WarpReduce<int>::TempStorage sum;
      const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
      int value = cg::reduce(warp, x[0], cg::plus<int>()) + cg::inclusive_scan(warp, x[1]);
      cub::BlockScan<int, 64>(scan).ExclusiveSum(value, value);
      cuda::atomic_ref<int>(x[2]).fetch_add(cub::WarpReduce<int>(sum).Sum(value));
      *h = __float2half(cuda::std::numeric_limits<float>::epsilon() * INT_MAX + INFINITY);
    })",
                                    {.most_seconds = 120});
  ASSERT_EQ(findings_of(file), "");
  EXPECT_EQ(file.warnings, "");
  EXPECT_EQ(file.kernels.size(), 1U);
}

TEST(Compiler, HasCooperativeGroupsThatAgreeWithNvidiasWhereThoseAreAbsent) {
  const std::string text = R"(
    #include <cooperative_groups.h>
    #include <cooperative_groups/reduce.h>
    #include <cooperative_groups/scan.h>
    namespace cg = cooperative_groups;
    template <class Group> __device__ int* record(int* out, Group g, int v) {
      int same;
      const int values[] = {int(g.thread_rank()), int(g.size()), g.shfl(v, 1), g.shfl_up(v, 2), g.shfl_down(v, 3),
          g.any(v > 90), g.all(v > 9), int(g.ballot(v & 1)), int(g.match_any(v % 3)), int(g.match_all(v / 200, same)),
          cg::reduce(g, v, cg::plus<int>()), cg::reduce(g, v, cg::less<int>()), cg::inclusive_scan(g, v),
          cg::exclusive_scan(g, v), int(cg::reduce(g, double(v), cg::greater<double>()))};
      for (int value : values) *out++ = value;
      g.sync();
      return out;
    }
    __global__ void k(int* out) {
      const cg::thread_block block = cg::this_thread_block();
      const int v = block.thread_rank() * 37 % 101;
      out += 100 * block.thread_rank();
      const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
      const auto tile = cg::tiled_partition<8>(warp);
      out = record(record(out, warp, v), tile, v);
      out = record(record(out, cg::labeled_partition(warp, v % 3), v), cg::binary_partition(warp, v & 1), v);
      *out++ = tile.shfl_xor(v, 5) + 1000 * tile.meta_group_rank() + 10000 * warp.meta_group_size();
      cg::sync(block);
      if (v % 4 != 0) record(out, cg::coalesced_threads(), v);
    })";
  const auto answers_of = [](const CompiledFile& file) {
    EXPECT_EQ(findings_of(file), "");
    HostArray out{.bytes = std::vector<std::byte>(64 * 100 * 4)};
    const KernelCall call{.entry = file.kernel("k").entry, .block = {16, 4, 1}, .arguments = {{&out}}};
    for (const Finding& finding : interpret(file.module, call).findings) ADD_FAILURE() << finding.message;
    std::vector<int> answers(64 * 100);
    std::memcpy(answers.data(), out.bytes.data(), out.bytes.size());
    return answers;
  };
  const CompiledFile nvidias = compile(text);
  const Scratch scratch;
  scratch.write("cuda_fp16.h", "");
  const VariableSetting headers("CELLGLASS_CUDA_HEADERS", scratch.path().c_str());
  const CompiledFile ours = compile(text);
  EXPECT_THAT(ours.ptx, HasSubstr("cellglass_groups.h"));
  EXPECT_THAT(answers_of(ours), testing::Pointwise(testing::Eq(), answers_of(nvidias)));
}

TEST(Compiler, GivesTheSamePtxHoweverTheFileWasSaved) {
  const std::string plain = "// caf\xC3\xA9\n#define TWO \\\n  2\n__global__ void k(int* x) {\n  *x = TWO;\n}\n";
  const std::string latin = "// caf\xE9" + plain.substr(plain.find('\n'));
  std::string windows = "\xEF\xBB\xBF", little = "\xFF\xFE", big = "\xFE\xFF";
  for (const char c : plain) windows += c == '\n' ? "\r\n" : std::string{c};
  for (const char c : latin) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  const std::string expected = compile(plain).ptx;
  EXPECT_THAT(expected, HasSubstr(".loc\t1 5 "));
  for (const std::string& saved : {windows, latin, little, big, plain.substr(0, plain.size() - 1)})
    EXPECT_EQ(compile(saved).ptx, expected);
  EXPECT_THAT(findings_of(compile(little.substr(2))), HasSubstr("Save the source as UTF-8"));
}

TEST(Compiler, GivesErrorsAndWarningsTheirLines) {
  const CompiledFile wrong = compile("__global__ void k(int* x) {\n  x[i] = 1;\n  x[0] = 1\n}\n");
  EXPECT_EQ(findings_of(wrong), "compile-error:2: identifier \"i\" is undefined\ncompile-error:4: expected a \";\"\n");
  EXPECT_EQ(wrong.ptx, "");
  EXPECT_THAT(compile("__global__ void k() {\n  int unused;\n}").warnings,
              testing::StartsWith("line 2: variable \"unused\""));
  EXPECT_THAT(findings_of(compile("#include <cuda/std/type_traits>\n\ncuda::std::underlying_type_t<int> x;")),
              HasSubstr("compile-error:3:"));
  EXPECT_THAT(findings_of(compile(empty_kernel, {.instantiate = {"scan<3>"}})),
              AllOf(HasSubstr("cannot be instantiated"), HasSubstr("scan")));
  EXPECT_THAT(findings_of(compile("#error \x1B[2J" + std::string(5000, 'x'))),
              AllOf(Not(HasSubstr("\x1B")), testing::SizeIs(testing::Lt(700U))));
}

TEST(Compiler, NamesHostCodeAsTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"int main() {\n  float* p;\n  return 0;\n}", ":2: main() is host code"},
      {"__global__ void j() { k<<<1, 1>>>(); }", ":2: A launch with <<<...>>> is host code"},
      {"__device__ void f(float* p) { cudaMalloc(&p, 4); }", ":2: cudaMalloc is for host code"},
      {"#include <iostream>\nint main() {}", ":2: <iostream> is a header for host code"},
      {"float square(float x) { return x * x; }", "add __device__"},
      {"int total;", ":2: This variable is host code"},
      {"#include <omp.h>", "The headers allowed are cuda_runtime.h"}};
  for (const auto& [text, expected] : cases)
    EXPECT_THAT(findings_of(compile(empty_kernel + std::string("\n") + text)), HasSubstr(expected));
}

TEST(Compiler, OpensNoFileThatTheSourceNames) {
  const Scratch scratch;
  const std::string path = scratch.write("answer.h", "#error the secret\n").string();
  const int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  ASSERT_GE(inotify_add_watch(watcher, path.c_str(), IN_OPEN), 0);
  const auto was_opened = [&] {
    char events[4096];
    return ::read(watcher, events, sizeof events) > 0;
  };

  const std::string relative = std::filesystem::relative(path).string();
  for (const std::string& text :
       {std::format("#include \"{}\"", path), std::format("#include <{}>", path),
        std::format("#include \"{}\"", relative), std::format("#define QUOTE(x) #x\n#include QUOTE({})", path),
        std::format("#inc\\\nlude \"{}\"", path), std::format("%:include_next \"{}\"", path),
        std::format("#include <cuda/../../../../../../../../../../../..{}>", path),
        std::format("#line 1 \"{}\"\n#include \"answer.h\"", path), std::format("#line 1 \"{}\"\nwrong", path),
        std::format("__device__ char text[] = {{\n#embed \"{}\"\n}};", path)}) {
    EXPECT_THAT(findings_of(compile(text)), AllOf(HasSubstr("compile-error"), Not(HasSubstr("secret")))) << text;
    EXPECT_FALSE(was_opened()) << text;
  }
  EXPECT_EQ(findings_of(compile(
                std::format("#if __has_include(\"{}\") || !__has_include(<math.h>)\n#error seen\n#endif", path))),
            "");
  const CompiledFile assembly =
      compile(std::format("#line 1 \"{0}\"\n__global__ void k() {{ asm(R\"(.include \"{0}\";)\"); }}", path));
  EXPECT_THAT(findings_of(assembly) + assembly.ptx, Not(HasSubstr("secret")));
  EXPECT_FALSE(was_opened());

  EXPECT_TRUE(std::ifstream(path).is_open() && was_opened());
  close(watcher);
}

TEST(Compiler, StopsAtEachOfItsLimits) {
  EXPECT_THAT(findings_of(compile(doubling_macros("", 50), {.most_seconds = 0.3})),
              HasSubstr("too-long:0: Compiling this file passed the limit of 0.3 s"));
  const std::string swelling =
      "#define D(x) x x x x x x x x\nD(D(D(D(D(D(D(D(D(D(" + std::string(1000, 'a') + "))))))))))";
  EXPECT_THAT(findings_of(compile(swelling, {.most_memory = 200 << 20})), HasSubstr("200 MiB of memory"));
  EXPECT_THAT(
      findings_of(compile("__device__ int x[] = {\n" + doubling_macros("1,", 12) + "};", {.most_output = 4096})),
      HasSubstr("KiB of output"));
  EXPECT_THAT(findings_of(compile(std::string((1 << 20) + 1, ' '))), HasSubstr("too-long:0: The file is larger"));
}

TEST(Compiler, RefusesANameThatSwellsAsItIsDemangled) {
  std::string text = "template <class, class> struct Pair;\nusing T0 = int;\n";
  for (int k = 1; k <= 16; ++k) text += std::format("using T{0} = Pair<T{1}, T{1}>;\n", k, k - 1);
  EXPECT_THAT(findings_of(compile(text + "__global__ void k(T16*) {}")), HasSubstr("nested too deeply"));
}

TEST(Compiler, OutlivesAWorkerThatFails) {
  EXPECT_THAT(findings_of(compile(empty_kernel, with_shell_as_worker("echo lost >&2; kill -SEGV $$"))),
              HasSubstr("crashed on this file (signal 11: lost)"));
  EXPECT_THAT([] { compile(empty_kernel, with_shell_as_worker("true")); }, refused_with<Error>("did not serve"));
  EXPECT_THAT([] { compile(empty_kernel, with_shell_as_worker("echo x >&3")); }, refused_with<Error>("ends early"));
  EXPECT_THAT([] { compile(empty_kernel, {.worker = {"/no/such/program"}}); }, refused_with<Error>("cannot start"));
}

TEST(Compiler, TakesItsWorkerWithItWhenKilled) {
  const Scratch scratch;
  const std::string program = std::filesystem::read_symlink("/proc/self/exe").string(),
                    record = (scratch / "pid").string();
  const pid_t parent = fork();
  ASSERT_GE(parent, 0);
  if (parent == 0) {
    compile(doubling_macros("", 50),
            {.worker = {"/bin/sh", {"-c", R"(echo $$ >"$1"; exec "$0" lab-worker)", program, record}}});
    _exit(0);
  }
  pid_t worker = 0;
  const auto status_has = [&](std::string_view line) {
    std::ifstream file(std::format("/proc/{}/status", worker));
    std::string status;
    return std::getline(file, status, '\0') && status.find(line) != status.npos;
  };
  const auto is_compiling = [&] {
    std::ifstream(record) >> worker;
    return status_has("Seccomp:\t2") && status_has("State:\tR") && !status_has("Name:\tsh\n");
  };
  EXPECT_TRUE(comes_true(is_compiling));
  kill(parent, SIGKILL);
  waitpid(parent, nullptr, 0);
  const bool has_gone = comes_true([&] { return !status_has("State:") || status_has("State:\tZ"); });
  EXPECT_TRUE(has_gone);
  if (!has_gone) kill(worker, SIGKILL);
}

TEST(Compiler, ServesSeveralThreadsAtOnce) {
  std::vector<std::future<CompiledFile>> files(6);
  for (std::size_t k = 0; k < files.size(); ++k) {
    files[k] = std::async(std::launch::async, [k] { return compile(std::format("__global__ void k{}() {{}}", k)); });
  }
  for (std::size_t k = 0; k < files.size(); ++k) EXPECT_EQ(files[k].get().kernels.at(0).name, std::format("k{}", k));
}

TEST(Compiler, SaysHowToSupplyWhatIsMissing) {
  for (const char* variable : {"CELLGLASS_NVRTC", "CELLGLASS_CUDA_HEADERS"}) {
    const VariableSetting setting(variable, "/no/such/place");
    EXPECT_THAT([] { compile("#include <cuda_fp16.h>"); },
                testing::ThrowsMessage<Error>(AllOf(HasSubstr("/no/such/place"), HasSubstr(variable))));
  }
}

}  // namespace cellglass::lab::compiler_test
