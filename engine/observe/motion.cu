#include "engine/observe/motion.hpp"

#include "engine/device/launch.hpp"
#include "engine/raster/bird.hpp"

namespace cellglass {
namespace {

struct WriteHeadings {
  ColumnView velocities;
  std::uint32_t* headings;

  CELLGLASS_HD void operator()(Index i) const {
    headings[i] = pack_heading(velocities ? velocities.vector_at(i) : Vec3());
  }
};

/// From offsets within the box to shares of its edges.
struct ToShares {
  Vec3 x, y, z;

  explicit ToShares(const Box& box) : x(column(box, {1, 0, 0})), y(column(box, {0, 1, 0})), z(column(box, {0, 0, 1})) {}
  CELLGLASS_HD Vec3 operator()(Vec3 offset) const { return x * offset.x + y * offset.y + z * offset.z; }

  static Vec3 column(Box box, Vec3d unit) {
    box.origin = {};
    return box.fractions(unit).as<float>();
  }
};

struct ReserveMarks {
  Marks* marks;
  Index segments;
  MotionMarks::Ring* ring;  ///< null if there are no trails
  const Clock* clock;
  bool is_new;

  CELLGLASS_HD void operator()(Index /*i*/) const {
    marks->offered = marks->reserved = segments;
    marks->vertices = 6 * segments;
    if (ring == nullptr) return;
    const bool starts = is_new || clock->step < ring->step;
    *ring = {clock->step, starts ? 1 : ring->points + (clock->step > ring->step ? 1 : 0)};
  }
};

struct DrawTrails {
  static constexpr Index kept = MotionMarks::trail_length + 1;

  Space space;
  ToShares shares;
  const Position* positions;
  Index stride;
  Vec3 shift;  ///< from the trails' origin to the box's
  const MotionMarks::Ring* ring;
  Vec3* points;
  Segment* segments;

  CELLGLASS_HD void operator()(Index i) const {
    const Position position = positions[i];
    if (position.id % stride != 0) return;
    const Index trail = position.id / stride;
    const Index newest = ring->points - 1;
    Vec3* own = points + std::size_t{trail} * kept;
    own[newest % kept] = space.offset(position) + shift;
    for (Index age = 0; age < MotionMarks::trail_length; ++age) {
      Segment& segment = segments[trail * MotionMarks::trail_length + age];
      segment = {.stroke = static_cast<std::uint32_t>(Stroke::none)};
      if (age >= newest) continue;
      const Vec3 from = shares(own[(newest - age - 1) % kept] - shift);
      const Vec3 to = shares(own[(newest - age) % kept] - shift);
      bool wrapped = false;
      for (int axis = 0; axis < 3; ++axis) wrapped |= space.is_periodic(axis) && std::abs(to[axis] - from[axis]) > 0.5F;
      const float youth = 1 - static_cast<float>(age) / MotionMarks::trail_length;
      if (!wrapped) segment = {from, youth, to, static_cast<std::uint32_t>(Stroke::trail)};
    }
  }
};

struct DrawArrows {
  Space space;
  ToShares shares;
  const Position* positions;
  ColumnView velocities;
  Index stride;
  float time;
  Segment* segments;

  CELLGLASS_HD void operator()(Index i) const {
    const Position position = positions[i];
    if (position.id % stride != 0) return;
    const Vec3 offset = space.offset(position);
    segments[position.id / stride] = {shares(offset), 1, shares(offset + velocities.vector_at(i) * time),
                                      static_cast<std::uint32_t>(Stroke::arrow)};
  }
};

}  // namespace

void draw_headings(const Particles& particles, const DrawBuffers& buffers) {
  if (buffers.headings == nullptr || particles.size() > most_birds) return;
  launch(particles.device(), {"draw buffers"}, particles.size(),
         WriteHeadings{particles.column("velocity"), buffers.headings});
}

void MotionMarks::draw(const Subject& subject, const MotionRequest& request, const DrawBuffers& buffers) {
  const Particles& particles = subject.search.particles();
  Device& device = particles.device();
  const Index count = particles.size();
  const ColumnView velocities = particles.column("velocity");
  const Index trail_stride = MotionRequest::stride(count, MotionRequest::most_trails);
  const Index arrow_stride = MotionRequest::stride(count, MotionRequest::most_arrows);
  const Index trails = request.trails ? (count + trail_stride - 1) / trail_stride : 0;
  const Index arrows = request.arrow_time > 0 && velocities ? (count + arrow_stride - 1) / arrow_stride : 0;
  const bool is_new = points_.size() != std::size_t{trails} * DrawTrails::kept;
  if (is_new) {
    ring_ = {device, "summary", 1};
    points_ = {device, "summary", std::size_t{trails} * DrawTrails::kept};
    origin_ = particles.box().origin;
  }
  if (trails + arrows == 0) return;

  const Box& box = particles.box();
  const Position* positions = particles.positions().current;
  Segment* segments = buffers.marks->segments;
  launch(device, {"draw buffers"}, 1,
         ReserveMarks{buffers.marks, trails * trail_length + arrows, trails > 0 ? ring_.data() : nullptr, subject.clock,
                      is_new});
  if (trails > 0) {
    launch(device, {"draw buffers"}, count,
           DrawTrails{Space(box), ToShares(box), positions, trail_stride, (box.origin - origin_).as<float>(),
                      ring_.data(), points_.data(), segments});
  }
  if (arrows > 0) {
    launch(device, {"draw buffers"}, count,
           DrawArrows{Space(box), ToShares(box), positions, velocities, arrow_stride, request.arrow_time,
                      segments + std::size_t{trails} * trail_length});
  }
}

}  // namespace cellglass
