// cellglass._core: NeighbourIndex and the race, for the package beside it, which tidies what users give.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "engine/core/errors.hpp"
#include "engine/query/neighbour_index.hpp"
#include "engine/query/query_race.hpp"
#include "python/binding/arrays.hpp"
#include "python/binding/place.hpp"

namespace cellglass::python {
namespace {
namespace nb = nanobind;

/// A Within, as Python gives it.
struct Question {
  double cutoff;
  Given queries, query_radii;
  bool half;
};

/// It lives while the question is being answered.
struct ReadableQuestion {
  Readable queries, query_radii;
  Within within;

  ReadableQuestion(Device& device, const Question& asked)
      : queries(device, asked.queries),
        query_radii(device, asked.query_radii),
        within{asked.cutoff, queries.numbers(), query_radii.numbers(), asked.half} {}
};

class BoundIndex {
 public:
  BoundIndex(std::shared_ptr<Place> place, std::uintptr_t stream, Given points, Given radii, const Lattice& lattice,
             const std::string& structure, bool must_copy)
      : place_(std::move(place)), points_(std::move(points)), radii_(std::move(radii)) {
    place_->run(stream, [&](Device& device) {
      Readable own_points(device, points_, must_copy);
      Readable own_radii(device, radii_, must_copy);
      NeighbourIndex index(device, own_points.numbers(), lattice,
                           {.structure = structure, .radii = own_radii.numbers(), .progress = heed_signals});
      held_ = std::make_unique<Held>(Held{std::move(own_points), std::move(own_radii), std::move(index)});
    });
    if (must_copy) points_ = radii_ = std::nullopt;
  }
  BoundIndex(const BoundIndex&) = delete;
  BoundIndex& operator=(const BoundIndex&) = delete;
  ~BoundIndex() {
    try {
      place_->run(0, [&](Device& /*device*/) { held_.reset(); });
    } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): a GPU that has failed has nothing left to free
    }
  }

  nb::object count(std::uintptr_t stream, const Question& asked) {
    Answer counts;
    place_->run(stream, [&](Device& device) {
      counts = Answer::of<std::int32_t>(held_->index.count(ReadableQuestion(device, asked).within));
    });
    return counts.to_python(place_->gpu());
  }

  std::vector<nb::object> list(std::uintptr_t stream, const Question& asked, bool shifts, bool distances) {
    std::vector<Answer> answers;
    place_->run(stream, [&](Device& device) {
      NeighbourLists lists = held_->index.list(ReadableQuestion(device, asked).within, {shifts, distances});
      answers = {Answer::of<std::int64_t>(std::move(lists.offsets)), Answer::of<std::int32_t>(std::move(lists.indices)),
                 Answer::of<std::int32_t>(std::move(lists.shifts), 3), Answer::of<double>(std::move(lists.distances))};
    });
    return to_python(answers);
  }

  std::vector<nb::object> nearest(std::uintptr_t stream, Index k, const Given& queries) {
    std::vector<Answer> answers;
    place_->run(stream, [&](Device& device) {
      NearestLists lists = held_->index.nearest(k, Readable(device, queries).numbers());
      answers = {Answer::of<std::int32_t>(std::move(lists.indices), k),
                 Answer::of<double>(std::move(lists.distances), k)};
    });
    return to_python(answers);
  }

  RaceReport race(std::uintptr_t stream, const Question& asked, Index k, bool lists, double queries_per_build) {
    RaceReport report;
    place_->run(stream, [&](Device& device) {
      const ReadableQuestion question(device, asked);
      const RacedQuery raced{
          held_->points.numbers(), held_->index.lattice(), held_->radii.numbers(), question.within, k, lists};
      report = race_query(device, raced, queries_per_build, heed_signals);
    });
    return report;
  }

 private:
  /// What is on the device, which is touched only inside Place::run().
  struct Held {
    Readable points, radii;
    NeighbourIndex index;
  };

  std::vector<nb::object> to_python(const std::vector<Answer>& answers) const {
    std::vector<nb::object> objects(answers.size());
    std::ranges::transform(answers, objects.begin(), [&](const Answer& one) { return one.to_python(place_->gpu()); });
    return objects;
  }

  std::shared_ptr<Place> place_;
  Given points_, radii_;
  std::unique_ptr<Held> held_;
};

void bind_errors(nb::module_& module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const InputError& error) {
      PyErr_SetString(PyExc_ValueError, error.what());
    }
  });
  const nb::exception<CapacityError> too_large(
      module, "TooLargeError", nb::make_tuple(nb::handle(PyExc_ValueError), nb::handle(PyExc_MemoryError)));
}

void bind_race(nb::module_& module) {
  nb::class_<RaceEntry>(module, "RaceEntry")
      .def_ro("structure", &RaceEntry::structure)
      .def_ro("skip_reason", &RaceEntry::skip_reason)
      .def_ro("bytes", &RaceEntry::bytes)
      .def_ro("pairs", &RaceEntry::pairs)
      .def_ro("verified", &RaceEntry::verified)
      .def_ro("tied", &RaceEntry::tied)
      .def_prop_ro("build_us", [](const RaceEntry& entry) { return entry.build.median; })
      .def_prop_ro("query_us", [](const RaceEntry& entry) { return entry.query.median; });
  nb::class_<RaceReport>(module, "RaceReport").def_ro("rows", &RaceReport::rows).def_ro("device", &RaceReport::device);
}

void make_lattice(Lattice* self, const std::array<std::array<double, 3>, 3>& rows,
                  const std::array<bool, 3>& periodic) {
  const auto edge = [&](int k) { return Vec3d{rows[k][0], rows[k][1], rows[k][2]}; };
  new (self) Lattice({edge(0), edge(1), edge(2)}, periodic);
}

void bind_module(nb::module_& module) {
  const auto or_none = nb::arg().none();
  module.attr("version") = CELLGLASS_VERSION;
#ifdef CELLGLASS_CUDA
  module.attr("has_cuda") = true;
#else
  module.attr("has_cuda") = false;
#endif
  module.attr("structures") = query_structure_names();
  bind_errors(module);
  bind_race(module);
  nb::class_<Place>(module, "Place").def(nb::init<std::optional<int>, int>(), or_none, nb::arg());
  nb::class_<Lattice>(module, "Lattice").def(nb::init<>()).def("__init__", make_lattice);
  nb::class_<Question>(module, "Question")
      .def(nb::init<double, Given, Given, bool>(), nb::arg(), or_none, or_none, nb::arg());
  nb::class_<BoundIndex>(module, "Index")
      .def(nb::init<std::shared_ptr<Place>, std::uintptr_t, Given, Given, const Lattice&, const std::string&, bool>(),
           nb::arg(), nb::arg(), nb::arg(), or_none, nb::arg(), nb::arg(), nb::arg())
      .def("count", &BoundIndex::count)
      .def("list", &BoundIndex::list)
      .def("nearest", &BoundIndex::nearest, nb::arg(), nb::arg(), or_none)
      .def("race", &BoundIndex::race);
}

}  // namespace
}  // namespace cellglass::python

NB_MODULE(_core, module) { cellglass::python::bind_module(module); }  // NOLINT: the macro's own names and casts
