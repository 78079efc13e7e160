#include "engine/physics/start.hpp"

namespace cellglass {

double temperature_in(const ParticleData& data, int dimensions) {
  const DataColumn* velocity = data.find("velocity");
  if (velocity == nullptr || data.count < 2) return 0;
  Vec3d sum;
  double squares = 0;
  for (std::size_t k = 0; k < data.count; ++k) {
    const Vec3d own = data.turned(*velocity, k);
    sum += own;
    squares += dot(own, own);
  }
  const auto count = static_cast<double>(data.count);
  return std::max(squares - dot(sum, sum) / count, 0.0) / (dimensions * (count - 1));
}

bool take_velocities_of_file(Particles& particles) {
  const DataColumn* given = particles.data() ? particles.data()->find("velocity") : nullptr;
  const auto is_moved = [](const Particles::Attribute& attribute) {
    return attribute.name == std::string_view("velocity") && attribute.width == sizeof(Packed);
  };
  if (given == nullptr || std::ranges::none_of(particles.attributes(), is_moved)) return false;
  std::vector<Packed> velocities = particles.values_by_id<Packed>("velocity");
  for (std::size_t id = 0; id < velocities.size(); ++id)
    velocities[id].vector = particles.data()->turned(*given, id).as<float>();
  particles.assign_by_id("velocity", std::as_bytes(std::span(velocities)));
  return true;
}

}  // namespace cellglass
