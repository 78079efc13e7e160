#include "engine/io/display.hpp"

#include "engine/analysis/measures.hpp"
#include "engine/analysis/quantities.hpp"
#include "engine/physics/model.hpp"

namespace cellglass {
namespace {

using enum Parameter::Kind;
using Group = Parameter::Group;

void declare_subject(Settings& display) {
  const auto declare = [&](Parameter parameter) {
    parameter.group = Group::display;
    display.declare(std::move(parameter));
  };
  declare({.name = "steps_per_frame",
           .help = "Steps between pictures. A live window takes fewer if it would otherwise stutter.",
           .kind = integer,
           .value = 4,
           .allowed = {1, 1000},
           .slider = {1, 200}});
  declare(
      {.name = "colour_by",
       .help =
           "What a particle's colour shows. A warp is 32 particles that are adjacent in memory. A model or a file adds "
           "its own columns, such as density or species, and there are measures such as q6.",
       .kind = choice,
       .choices = {"speed", "neighbours", "cell", "index", "warp", "rank"}});
  declare(
      {.name = "overlay",
       .help = "What is drawn over the particles. curve needs the structure sorted; blocks and the fields need sparse; "
               "buckets needs hashed; boxes needs tree.",
       .kind = choice,
       .value = 1,
       .choices = {"none", "occupancy", "curve", "blocks", "density", "velocity", "covariance", "buckets", "boxes"}});
  declare({.name = "tree_level",
           .help = "Which of the tree's boxes are drawn. Level 1 is the root's two halves.",
           .kind = integer,
           .value = 4,
           .allowed = {1, 122},
           .slider = {1, 20}});
  declare({.name = "slice_axis",
           .help = "The axis that the slice of cells lies across. A 2D scene is one slice.",
           .kind = choice,
           .value = 1,
           .choices = {"x", "y", "z"}});
  declare({.name = "slice", .help = "How far along its axis the slice lies.", .value = 0.7, .allowed = {0, 1}});
  declare(
      {.name = "cut_away", .help = "Hide the particles between the camera and the slice.", .kind = flag, .value = 1});
  declare({.name = "isolate", .help = "Shrink and fade all but the selection.", .kind = flag, .value = 1});
  declare({.name = "follow", .help = "Fly to the selected particle, and stay with it.", .kind = flag, .value = 1});
}

/// The Columns panel has their controls.
void declare_columns(Settings& display) {
  const auto declare = [&](Parameter parameter) {
    parameter.group = Group::hidden;
    display.declare(std::move(parameter));
  };
  declare({.name = "size_by",
           .help = "What a particle's size shows. radius is drawn as it is, species by covalent radii, and any other "
                   "quantity from small to large.",
           .kind = choice,
           .choices = {"none"}});
  declare({.name = "filter_by",
           .help = "Draw only the particles in a range of this quantity. The others still count as neighbours.",
           .kind = choice,
           .choices = {"none"}});
  declare({.name = "filter_low", .help = "The least value that is drawn.", .value = -1e30, .allowed = {-1e30, 1e30}});
  declare(
      {.name = "filter_high", .help = "The greatest value that is drawn.", .value = 1e30, .allowed = {-1e30, 1e30}});
  declare({.name = "bond_length",
           .help = "Particles closer than this are bonded, for coordination, clusters, q4, q6 and psi6. With 0 it is "
                   "the cutoff "
                   "for a file, and 1.5 for a model.",
           .allowed = {0, 1e15}});
}

void declare_look(Settings& display) {
  const auto declare = [&](Parameter parameter) {
    parameter.group = Group::display;
    display.declare(std::move(parameter));
  };
  declare(
      {.name = "draw_as",
       .help = "With auto, water has a surface and birds have wings, unless that would hide a selection or the cells.",
       .kind = choice,
       .choices = {"auto", "spheres", "water", "birds"}});
  declare({.name = "particle_size",
           .help = "Draws the particles smaller or larger than they are.",
           .value = 1,
           .allowed = {0.1, 3},
           .slider = {0.2, 1.6}});
  declare({.name = "trails", .help = "The paths of up to 500 particles over the last 24 frames.", .kind = flag});
  declare({.name = "arrows", .help = "The velocities of up to 1,500 particles.", .kind = flag});
  declare({.name = "orthographic", .help = "No perspective, so the scale bar holds at every depth.", .kind = flag});
  declare({.name = "clip",
           .help = "Hide what lies on the camera's side of a plane across this axis, or across the line of sight.",
           .kind = choice,
           .choices = {"none", "x", "y", "z", "view"}});
  declare(
      {.name = "clip_at", .help = "How far along its axis the clipping plane lies.", .value = 0.5, .allowed = {0, 1}});
  declare(
      {.name = "up", .help = "The axis that points up. Scans and maps use z.", .kind = choice, .choices = {"y", "z"}});
  declare({.name = "floor", .help = "A floor under a 3D scene, for its shadow to fall on.", .kind = flag, .value = 1});
  declare({.name = "axes", .help = "The axes and a scale bar, in a corner.", .kind = flag, .value = 1});
  declare({.name = "effects",
           .help = "How finely ambient occlusion, shadows, water and edges are drawn. With auto, a window keeps to "
                   "what this machine draws quickly, and a recording never depends on timing.",
           .kind = choice,
           .choices = {"auto", "none", "low", "medium", "high"}});
  declare({.name = "rasteriser",
           .help = "What draws the spheres. The picture is the same; auto times both and keeps the quicker.",
           .kind = choice,
           .choices = {"auto", "opengl", "kernels"}});
}

void declare_camera(Settings& display) {
  const auto declare = [&](Parameter parameter) {
    parameter.group = Group::camera;
    display.declare(std::move(parameter));
  };
  declare({.name = "yaw",
           .unit = "°",
           .help = "The camera's turn about the axis that points up.",
           .value = 32,
           .allowed = {-3600, 3600}});
  declare({.name = "pitch",
           .unit = "°",
           .help = "The camera's height above the horizon.",
           .value = 24,
           .allowed = {-89, 89}});
  declare({.name = "zoom", .help = "At 1, the whole box is in view.", .value = 1, .allowed = {0.05, 1e7}});
  declare({.name = "selected",
           .help = "The id of the selected particle, or -1 for none.",
           .kind = integer,
           .value = -1,
           .allowed = {-1, most_particles}});
  for (const std::string axis : {"x", "y", "z"}) {
    declare({.name = "pan_" + axis,
             .unit = "diagonals",
             .help = "How far along " + axis + " the camera looks from the middle of the box.",
             .allowed = {-100, 100}});
  }
}

void declare_histograms(Settings& display) {
  const auto declare = [&](Parameter parameter) {
    parameter.group = Group::hidden;
    display.declare(std::move(parameter));
  };
  declare(
      {.name = "method",
       .help = "How every histogram is counted: by a guide table in shared memory, with plain atomics, or with CUB.",
       .kind = choice,
       .choices = {"tuned", "plain", "cub"}});
  declare({.name = "bins",
           .help = "Bins in each chosen histogram.",
           .kind = integer,
           .value = 24,
           .allowed = {1, 4096},
           .slider = {4, 128}});
  for (const std::string channel : {"1", "2", "3", "4"}) {
    declare({.name = "quantity_" + channel,
             .help = "What chosen histogram " + channel + " counts. A quantity that the model lacks is NaN.",
             .kind = choice,
             .value = channel == "1" ? 1.0 : 0.0,
             .choices = {"none", "speed", "velocity-x", "potential", "neighbours", "candidates", "x", "y", "z"}});
    declare({.name = "edges_" + channel,
             .help = "How the edges of histogram " + channel + " are spaced. Quantile edges follow the samples.",
             .kind = choice,
             .choices = {"even", "log", "quantile", "by-hand"}});
  }
}

}  // namespace

Settings default_display() {
  Settings display;
  declare_subject(display);
  declare_look(display);
  declare_camera(display);
  declare_histograms(display);
  declare_columns(display);
  display.declare({.name = "reference",
                   .help = "Published figures to lay over the plots.",
                   .group = Group::hidden,
                   .kind = choice,
                   .choices = {"none", "yarnell", "martin-moyce"}});
  for (const std::string backend : {"cpu", "gpu"}) {
    display.declare(
        {.name = backend + "_particles",
         .help = "What the viewer sets particles to on a modest " + backend + ". With 0, it leaves them alone.",
         .group = Group::hidden,
         .kind = integer,
         .allowed = {0, most_particles}});
  }
  return display;
}

void offer_quantities(Settings& display, const Recipe& recipe) {
  const ModelProbe probe(recipe);
  std::vector<std::string> names;
  for (const QuantityInfo& quantity : quantities_of(probe.particles())) names.push_back(quantity.name);
  for (const std::string& name : measure_names(probe.particles())) names.push_back(name);
  for (const char* chooser :
       {"colour_by", "size_by", "filter_by", "quantity_1", "quantity_2", "quantity_3", "quantity_4"}) {
    for (const std::string& name : names) display.at(chooser).offer(name);
  }
}

double bond_length_in(const Settings& display, const Recipe& recipe) {
  const double chosen = display.get("bond_length");
  return chosen > 0 ? chosen : recipe.model == "still" ? recipe.settings.get("cutoff") : 1.5;
}

}  // namespace cellglass
