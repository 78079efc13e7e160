#include "engine/rewind.hpp"

namespace cellglass {

Rewind::Rewind(Simulation& simulation, std::size_t budget_bytes) : simulation_(simulation) {
  std::size_t bytes = sizeof(Clock);
  for (const Particles::Attribute& attribute : simulation.particles().attributes()) {
    if (attribute.lasts()) bytes += attribute.current.bytes();
  }
  while (moments_.size() < std::min(most_moments, budget_bytes / bytes)) {
    moments_.push_back({.bytes = {simulation.device(), "rewind", bytes}});
  }
}

template <class Visit>
void Rewind::for_each_array(const Moment& moment, Visit visit) const {
  std::byte* kept = moment.bytes.data() + sizeof(Clock);
  for (const Particles::Attribute& attribute : simulation_.particles().attributes()) {
    if (!attribute.lasts()) continue;
    visit(attribute.current.data(), kept, attribute.current.bytes());
    kept += attribute.current.bytes();
  }
}

void Rewind::remember() {
  if (moments_.empty()) return;
  if (next_ == moments_.size()) {
    moments_.push_back(std::move(moments_.front()));
    moments_.pop_front();
    --next_;
  }
  Moment& moment = moments_[next_];
  used_ = ++next_;
  moment.box = simulation_.particles().box();
  moment.settings = simulation_.recipe().settings;
  Backend& backend = simulation_.device().backend();
  backend.copy(moment.bytes.data(), simulation_.subject().clock, sizeof(Clock));
  for_each_array(moment, [&](std::byte* live, std::byte* kept, std::size_t bytes) { backend.copy(kept, live, bytes); });
}

std::size_t Rewind::last_before_trouble() const {
  const auto timestep = [](const Settings& settings) {
    return settings.has("timestep") ? settings.get("timestep") : 0;
  };
  const std::size_t recent = next_ - std::min<std::size_t>(next_, 3);
  for (std::size_t moment = recent + 1; moment-- > 0;) {
    if (timestep(moments_[moment].settings) < timestep(simulation_.recipe().settings)) return moment;
  }
  return recent;
}

void Rewind::go_to(std::size_t moment) {
  const Moment& past = moments_.at(moment);
  Device& device = simulation_.device();
  for_each_array(
      past, [&](std::byte* live, std::byte* kept, std::size_t bytes) { device.backend().copy(live, kept, bytes); });
  simulation_.resume(past.box, read(device, reinterpret_cast<const Clock*>(past.bytes.data())), past.settings);
  next_ = moment + 1;
}

}  // namespace cellglass
