#include "engine/query/survey.hpp"

#include <algorithm>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/device/reduce.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {
namespace {

/// So that the difference of two shifts fits in 32 bits.
constexpr double most_boxes_away = 5e8;

CELLGLASS_HD bool is_within(Vec3d v, double limit) {
  return std::abs(v.x) <= limit && std::abs(v.y) <= limit && std::abs(v.z) <= limit;  // false for NaN
}
CELLGLASS_HD double sum_of_sizes(Vec3d v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); }

struct SurveyTotal : Survey {
  CELLGLASS_HD friend SurveyTotal operator+(const SurveyTotal& a, const SurveyTotal& b) {
    return {{{min(a.low.x, b.low.x), min(a.low.y, b.low.y), min(a.low.z, b.low.z)},
             {max(a.high.x, b.high.x), max(a.high.y, b.high.y), max(a.high.z, b.high.z)},
             max(a.magnitude, b.magnitude),
             max(a.largest_radius, b.largest_radius),
             a.sum_of_radii + b.sum_of_radii,
             min(a.first_bad, b.first_bad)}};
  }
};

struct SurveyOne {
  Numbers points, radii;
  Lattice lattice;

  CELLGLASS_HD SurveyTotal operator()(Index i) const {
    Vec3d point = points.point(i);
    const double radius = radii.at_or_zero(i);
    bool is_good = is_within(point, longest_length) && radius >= 0 && radius <= longest_length;
    double magnitude = 0;
    if (lattice.repeats()) {
      const Vec3d fractions = lattice.fractions(point);
      is_good = is_good && is_within(fractions, most_boxes_away);
      magnitude = sum_of_sizes(point);
      for (int axis = 0; axis < 3; ++axis)
        magnitude += (std::abs(fractions[axis]) + 1) * sum_of_sizes(lattice.edge(axis));
      point -= lattice.along_edges(fractions);
    }
    return {{point, point, magnitude, radius, radius, is_good ? no_index : i}};
  }
};

/// Totals are large, and so costly for GPU threads to combine. Each thread takes several points first.
struct SurveyEveryFew {
  SurveyOne survey_one;
  Index stride;

  CELLGLASS_HD SurveyTotal operator()(Index first) const {
    SurveyTotal total = survey_one(first);
    for (Index i = first + stride; i < survey_one.points.rows; i += stride) total = total + survey_one(i);
    return total;
  }
};

struct CopyRows {
  Numbers numbers;
  Index stride;
  double* copy;

  CELLGLASS_HD void operator()(Index row) const {
    for (int column = 0; column < numbers.columns; ++column)
      copy[std::size_t{row} * numbers.columns + column] = numbers.at(row * stride, column);
  }
};

std::vector<double> row_of(Device& device, Numbers numbers, Index row) {
  const std::ptrdiff_t width = numbers.is_double ? 8 : 4;
  numbers.data = static_cast<const std::byte*>(numbers.data) + row * numbers.row_stride * width;
  numbers.rows = 1;
  return copy_rows(device, numbers).download();
}

[[noreturn]] void refuse_row(Device& device, const SurveyOne& input, Index row, const char* noun) {
  const double radius = input.radii.is_given() ? row_of(device, input.radii, row)[0] : 0;
  if (std::isnan(radius) || radius < 0 || radius > longest_length)
    throw InputError(concatenated("the radius of ", noun, " ", row, " is ", radius, "; it must be from 0 to 1e100"));
  std::vector<double> p = row_of(device, input.points, row);
  const std::string place = concatenated("(", p[0], ", ", p[1], p.size() == 3 ? concatenated(", ", p[2]) : "", ")");
  p.resize(3);
  const Vec3d point{p[0], p[1], p[2]};
  throw InputError(concatenated(noun, " ", row, " is at ", place, ", which is ",
                                !is_within(point, std::numeric_limits<double>::max()) ? "not finite"
                                : !is_within(point, longest_length)                   ? "beyond 1e100"
                                                                                      : "over 500,000,000 boxes away"));
}

/// The distance to the nearest other point that a tenth of the points are within. Zero if all are in one place.
double least_spacing(std::span<const Vec3d> sample) {
  std::vector<double> nearest(sample.size(), HUGE_VAL);
  for (std::size_t a = 0; a < sample.size(); ++a) {
    double least = HUGE_VAL;
    for (std::size_t b = 0; b < a; ++b) {
      const Vec3d apart = sample[a] - sample[b];
      const double squared = dot(apart, apart) > 0 ? dot(apart, apart) : HUGE_VAL;
      least = min(least, squared);
      nearest[b] = min(nearest[b], squared);
    }
    nearest[a] = least;
  }
  const auto decile = nearest.begin() + std::ssize(nearest) / 10;
  std::ranges::nth_element(nearest, decile);
  return decile == nearest.end() || *decile == HUGE_VAL ? 0 : std::sqrt(*decile);
}

/// Of the box round the sample, if nearly all of its 64 equal parts hold some; otherwise zero.
double volume_if_even(std::span<const Vec3d> sample, int dimensions) {
  const int across = dimensions == 2 ? 8 : 4;
  std::vector<int> parts(sample.size());
  double volume = 1;
  for (int axis = 0; axis < dimensions; ++axis) {
    const auto [low, high] = std::ranges::minmax(sample, {}, [&](Vec3d point) { return point[axis]; });
    const double side = high[axis] - low[axis];
    if (side == 0) return 0;
    volume *= side;
    for (std::size_t k = 0; k < sample.size(); ++k)
      parts[k] = parts[k] * across + min(static_cast<int>((sample[k][axis] - low[axis]) / side * across), across - 1);
  }
  std::uint64_t filled = 0;
  for (const int part : parts) filled |= std::uint64_t{1} << part;
  return count_bits(filled) >= 54 ? volume : 0;
}

}  // namespace

Buffer<double> copy_rows(Device& device, const Numbers& numbers, Index stride) {
  const std::size_t rows = (numbers.rows + stride - 1) / stride;
  Buffer<double> copy(device, "points in float64", rows * numbers.columns, Memory::uncleared);
  launch(device, {"copy points"}, rows, CopyRows{numbers, stride, copy.data()});
  return copy;
}

Survey survey_points(Device& device, const Numbers& points, const Numbers& radii, const Lattice& lattice,
                     const char* noun) {
  check_particle_count(points.rows);
  if (points.columns != 2 && points.columns != 3)
    throw InputError(concatenated("a ", noun, " has 2 or 3 coordinates, not ", points.columns));
  if (radii.is_given() && (radii.rows != points.rows || radii.columns != 1))
    throw InputError(
        concatenated("each ", noun, " needs one radius: ", points.rows, " in all, not ", radii.rows * radii.columns));
  if (points.rows == 0) return {.low = {}, .high = {}};
  if (points.data == nullptr) throw InputError("the array of coordinates is null");

  const SurveyOne term{points, radii, lattice};
  const auto total = device.workspace().borrow<SurveyTotal>("survey");
  const Index terms = min<Index>(points.rows, device.is_gpu() ? device.backend().hardware().threads() / 4 : no_index);
  reduce(device, {"survey"}, terms, SurveyEveryFew{term, terms}, total.data());
  const Survey survey = read<Survey>(device, total.data());
  if (survey.first_bad != no_index) refuse_row(device, term, survey.first_bad, noun);
  return survey;
}

PointSample::PointSample(Device& device, const Numbers& points)
    : rows_(points.rows), dimensions_(points.columns), stride_(static_cast<Index>(points.rows / 192 + 1)) {
  const std::vector<double> copy = copy_rows(device, points, stride_).download();
  const Numbers numbers = Numbers::of(copy.data(), copy.size() / dimensions_, dimensions_);
  for (Index k = 0; k < numbers.rows; ++k) sample_.push_back(numbers.point(k));
}

// Points on a surface thin out faster, when sampled, than those in a volume.
double PointSample::spacing() const { return least_spacing(sample_) / std::sqrt(stride_); }

double PointSample::even_volume_each() const {
  constexpr std::size_t fewest_for_cells = 2000;
  return rows_ >= fewest_for_cells ? volume_if_even(sample_, dimensions_) / static_cast<double>(rows_) : 0;
}

}  // namespace cellglass
