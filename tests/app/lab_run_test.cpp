#include <bit>
#include <numeric>

#include "app/cli/lab/number_types.hpp"
#include "tests/app/lab_support.hpp"

namespace cellglass {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* run_kernels = R"(__global__ void saxpy(int n, float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
__global__ void flip(int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
struct Settings { char flag; double scale; short count; };
struct Body { float mass; int id; };
__global__ void kinds(long long big, float3 v, Settings s, const float3* p, Body* b, int* none, double* out) {
  b[1] = {p[1].z, int(big % 10)};
  out[0] = v.x + v.y * v.z;
  out[1] = s.flag + s.scale * s.count;
  out[2] = none == nullptr;
}
template <int step> __global__ void spin(int turns, unsigned* out) {
  for (int k = 0; k < turns; ++k) out[0] = out[0] * out[0] + step;
}
)";

Words run_words(const Path& file, const std::string& kernel, const std::string& block, const Words& values) {
  Words words{"run", file, "--kernel", kernel, "--grid", "1", "--block", block};
  for (const std::string& value : values) words = words + Words{"--arg", value};
  return words;
}

class LabRun : public testing::Test {
 protected:
  Words run(const std::string& kernel, const std::string& block, const Words& values) const {
    return run_words(file, kernel, block, values);
  }

  Scratch scratch;
  Path file = scratch.write("kernels.cu", run_kernels);
  Path x = scratch.write("x.npy", npy_of<float>({1, 2, 3, 4, 5, 6}, {2, 3}));
  Path saved = scratch / "saved";
};

TEST_ON_BOTH_BACKENDS(LabBackends);

TEST_P(LabBackends, RunSavesEachArrayAndShowsATimeOnlyFromAGpu) {
  const Scratch scratch;
  std::vector<float> numbers(40);
  std::iota(numbers.begin(), numbers.end(), 1);
  const Path x = scratch.write("x.npy", npy_of(numbers, {5, 8}));
  const Words run = run_words(scratch.write("k.cu", run_kernels), "saxpy", "64", {"40", "-.5e1", x, x}) +
                    Words{"--save", scratch / "out"} + on(GetParam());
  const auto report = lab_json(run, 0);
  EXPECT_EQ(report["findings"], nlohmann::json::array());
  // Two loads by each of two warps; 40 floats fill five sectors.
  EXPECT_EQ(report["costs"]["global_load_requests"], 4);
  EXPECT_EQ(report["costs"]["global_load_sectors"], 10);
  EXPECT_EQ(report["costs"]["global_store_sectors"], 5);
  EXPECT_EQ(report["costs"].size(), 15);
  EXPECT_EQ(report["gpu"].is_null(), !on_gpu());
  if (on_gpu()) {
    EXPECT_GT(report["gpu"]["microseconds"], 0);
    EXPECT_EQ(report["gpu"]["differing_arrays"].size(), 0);
  }

  EXPECT_EQ(read_file(scratch / "out/arg2.npy", 999), read_file(x, 999));
  for (float& number : numbers) number *= -4;
  EXPECT_EQ(read_file(scratch / "out/arg3.npy", 999), npy_of(numbers, {5, 8}));
  EXPECT_FALSE(exists(scratch / "out/arg0.npy"));
  EXPECT_THAT(lab_refusal(run), HasSubstr("--force"));
}

TEST_F(LabRun, AFindingGivesStatus3WithItsReportAndItsArrays) {
  const auto report = lab_json(run("flip", "64", {"zeros:64"}) + Words{"--save", saved}, 3);
  const auto race = std::ranges::find(report["findings"], "race", [](const auto& one) { return one["kind"]; });
  ASSERT_NE(race, report["findings"].end());
  EXPECT_THAT((std::array{(*race)["line"], (*race)["other_line"]}), testing::UnorderedElementsAre(7, 8));
  EXPECT_EQ((*race)["threads"].size(), 2);
  EXPECT_THAT((*race)["element"], testing::StartsWith("tile["));
  EXPECT_TRUE(report["gpu"].is_null());
  EXPECT_EQ(values_in<int>(lab::read_npy(saved / "arg0.npy")).at(40), 23);

  EXPECT_THAT(lab_text(run("flip", "64", {"zeros:64"}), 3),
              AllOf(HasSubstr("    7 | tile[threadIdx.x] = threadIdx.x;\n    8 | out[threadIdx.x] = tile[63"),
                    HasSubstr("shared stores"), Not(HasSubstr("atomics"))));
}

TEST_F(LabRun, AnEmptyArrayIsUninitialised) {
  const auto findings = lab_json(run("saxpy", "1", {"1", "2", x, "empty:1"}), 3)["findings"];
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0]["kind"], "uninitialised");
  EXPECT_EQ(findings[0]["element"], "y[0]");
  EXPECT_EQ(findings[0].at("other_line"), nullptr);
}

TEST_F(LabRun, PassesVectorsStructsAndNullPointers) {
  lab_json(run("kinds", "1",
               {"9007199254740993", "-1,2,3.5", "char:7,double:0.25,short:-8", x, "zeros:2", "null", "empty:3"}) +
               Words{"--save", saved},
           0);
  EXPECT_THAT(values_in<double>(lab::read_npy(saved / "arg6.npy")), ElementsAre(6, 5, 1));
  EXPECT_THAT(values_in<int>(lab::read_npy(saved / "arg4.npy")), ElementsAre(0, 0, std::bit_cast<int>(6.0F), 3));
}

TEST_F(LabRun, RefusesAnArgumentByName) {
  const Path doubles = scratch.write("d.npy", npy_of<double>({1}));
  EXPECT_THAT(lab_refusal(run("saxpy", "1", {"1", "2", doubles, x})),
              AllOf(HasSubstr("float const* x"), HasSubstr("float64, not float32")));
  EXPECT_THAT(lab_refusal(run("saxpy", "1", {"2147483648", "2", x, x})), HasSubstr("(int n): 2147483648 does not fit"));
  EXPECT_THAT(lab_refusal(run("saxpy", "1", {"1"})), HasSubstr("takes 4 --arg, not 1"));
  EXPECT_THAT(lab_refusal(run("kinds", "1", {"1", "1,2,3", "char:7,double:0,short:8", doubles, x, "null", "null"})),
              HasSubstr("no whole number of float3"));
  EXPECT_THAT(lab_refusal(run("saxpy", "2048", {})), HasSubstr("1,024 threads"));
  EXPECT_THAT(lab_refusal(run("saxpy", "1", {}) + Words{"--trace", "1"}), HasSubstr("outside the grid"));
  const Path input = scratch.write("arg3.npy", npy_of<float>({1}));
  EXPECT_THAT(lab_refusal(run("saxpy", "1", {"1", "2", x, input}) + Words{"--save", scratch.path(), "--force"}),
              HasSubstr("an input is never overwritten"));
}

TEST_F(LabRun, InstantiatesATemplateTracesABlockAndKeepsToTheBudget) {
  const auto report = lab_json(run("spin<3>", "1", {"2", "zeros:1"}) + Words{"--trace", "0", "--save", saved}, 0);
  EXPECT_THAT(values_in<unsigned>(lab::read_npy(saved / "arg1.npy")), ElementsAre(12));
  const auto store = std::ranges::find_if(
      report["trace"], [](const auto& event) { return event["operation"].dump().starts_with("\"st.global"); });
  ASSERT_NE(store, report["trace"].end());
  EXPECT_EQ((*store)["lanes"], 1);
  EXPECT_EQ((*store)["addresses"], nlohmann::json::parse(R"([{"lane": 0, "array": "out", "offset": 0}])"));

  const auto cut = lab_json(run("spin<3>", "1", {"9999", "zeros:1"}) + Words{"--max-instructions", "500"}, 3);
  EXPECT_EQ(cut["findings"].at(0)["kind"], "too-long");
  EXPECT_EQ(cut["finished"], false);
}

TEST_F(LabRun, NoControlCharacterReachesTheTerminalOrSpoilsTheJson) {
  const Path noisy = scratch.write("noisy.cu",
                                   "__global__ void k(int* out) {\n"
                                   "  printf(\"\\x1b[2J\\xff\\xc2\\x9b%d\\n\", 7); out[1] = 0; // \x1b[31m \xfe\n}\n");
  const Words words = run_words(noisy, "k", "1", {"zeros:1"});
  EXPECT_THAT(lab_text(words, 3),
              AllOf(HasSubstr("\\x1b[2J\\xff\\xc2\\x9b7"), HasSubstr("// \\x1b[31m þ"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(lab_json(words, 3)["output"], "\x1b[2J\uFFFD\u009b7\n");
}

TEST_F(LabRun, ACompileErrorIsAFinding) {
  const Path broken = scratch.write("broken.cu", "__global__ void k() {\n  missing = 1;\n}\n");
  const auto finding = lab_json(run_words(broken, "k", "1", {}), 3)["findings"].at(0);
  EXPECT_EQ(finding["kind"], "compile-error");
  EXPECT_EQ(finding["line"], 2);
}

TEST(LabNumbers, FitTheirTypeExactlyOrAreRefused) {
  const auto bits = [](const char* text, const char* type) {
    std::uint64_t value = 0;
    std::ranges::copy(number_bytes(text, vector_type_named(type)->component), reinterpret_cast<std::byte*>(&value));
    return value;
  };
  EXPECT_EQ(bits("18446744073709551615", "unsigned long"), ~std::uint64_t{0});
  EXPECT_EQ(bits("-9223372036854775808", "long long"), std::uint64_t{1} << 63);
  EXPECT_EQ(bits("-128", "char"), 0x80);
  EXPECT_EQ(bits("0xff", "uchar4"), 255);
  EXPECT_EQ(bits("1e6", "int"), 1'000'000);
  EXPECT_EQ(bits("true", "bool"), 1);
  EXPECT_EQ(bits("1.5f", "float"), 0x3FC00000);
  EXPECT_EQ(bits("-inf", "float"), 0xFF800000);
  for (const auto& [text, half] : {std::pair{"0", 0}, {"-2", 0xC000}, {"65504", 0x7BFF}, {"6e-8", 1}, {"0.1", 0x2E66}})
    EXPECT_EQ(bits(text, "__half"), half) << text;
  for (const auto& [text, type] : {std::pair{"128", "char"},
                                   {"-1", "unsigned int"},
                                   {"2", "bool"},
                                   {"1e39", "float"},
                                   {"18446744073709551616", "unsigned long"}})
    EXPECT_THAT([&] { bits(text, type); }, refused_with("does not fit")) << text;
  EXPECT_THAT([&] { bits("1.5", "int"); }, refused_with("whole number"));
}

TEST(LabArrays, AreReadInEitherOrderOfBytesAndAxes) {
  const std::string fields = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }\n";
  const std::string header = "\x93NUMPY" + std::string{1, 0, static_cast<char>(fields.size()), 0} + fields;
  const lab::NpyArray array = lab::parse_npy(header + std::string{0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 0});
  EXPECT_THAT(values_in<std::int16_t>(array), ElementsAre(1, 2, 3, 4, 5, 256));
  EXPECT_THAT(array.shape, ElementsAre(2, 3));
  EXPECT_THAT([&] { lab::parse_npy(header + "short"); }, refused_with("cut short"));
  EXPECT_THAT(lab::npy_contents({{'b', 1}, {0}, {}}),
              AllOf(HasSubstr("{'descr': '|b1', 'fortran_order': False, 'shape': (0,), }"), testing::SizeIs(128)));
}

TEST(LabBench, VerifiesEachKernelOnTheCpu) {
  const auto result = json_from({"bench", "lab", "--shrink", "4096"});
  EXPECT_THAT(result["device"], HasSubstr("CPU"));
  ASSERT_EQ(result["rows"].size(), 5);
  for (const auto& row : result["rows"]) EXPECT_EQ(row["verified"], true) << row;
}

}  // namespace
}  // namespace cellglass
