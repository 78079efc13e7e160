// The whole application, driven by mouse and keyboard. It lays frames out but paints next to nothing, so it is quick.
#pragma once

#include "app/panels/layout/workspaces.hpp"
#include "tests/app/support.hpp"

namespace cellglass {

struct Student : TestApp {
  explicit Student(Scene scene, const DeviceOptions& device = {.backend = BackendChoice::cpu})
      : TestApp(std::move(scene), device) {
    options.supersample = 0.1F;
    options.lays_out_only = true;
    pause();
    frames(1);
  }

  /// Draws frames until every command has been carried out, and all marking and tracing is done.
  void settle() {
    frames(2);
    ASSERT_TRUE(eventually([&] {
      frames(1);
      return snapshot.playing ? !state.is_tracing : viewer.is_at_rest();
    }));
    frames(1);
  }

  void press(const std::string& place) {
    ASSERT_TRUE(view.places.contains(place)) << place;
    click(point_in(place, {0.5F, 0.5F}));
    settle();
  }

  void key(ImGuiKey key, bool ctrl = false) {
    for (const bool down : {true, false}) {
      input().AddKeyEvent(ImGuiMod_Ctrl, ctrl && down);
      input().AddKeyEvent(key, down);
      frames(1);
    }
  }

  void type(const char* letters) {
    input().AddInputCharactersUTF8(letters);
    frames(2);
  }
};

/// An exercise's reference, with one piece of it replaced.
inline std::string solution_with(const std::string& exercise, const std::string& right = "",
                                 const std::string& wrong = "") {
  std::string source = lab::solution_text(lab::load_exercise(exercise));
  const std::size_t at = source.rfind(right);
  EXPECT_NE(at, std::string::npos) << right;
  return source.replace(at, right.size(), wrong);
}

}  // namespace cellglass
