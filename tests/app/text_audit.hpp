// Finds text that is cut off, or that lies on other text, in the draw lists of the frame that ImGui has just made.
#pragma once

#include <imgui_internal.h>

#include <algorithm>
#include <cstring>
#include <format>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace cellglass {

class TextAudit {
 public:
  /// Of the current ImGui context. Draw a frame twice first: a font's atlas may be repacked during the first.
  TextAudit() {
    index_glyphs();
    for (const ImGuiWindow* window : ImGui::GetCurrentContext()->Windows) {
      if (!window->Active || window->Hidden) continue;
      read_glyphs(*window);
      check_contents(*window);
    }
    for (std::size_t k = 0; k < runs_.size(); ++k) {
      if (runs_[k].is_cut) faults.push_back(describe(runs_[k]) + " is cut off");
      for (std::size_t other = 0; other < k; ++other) {
        if (collide(runs_[k], runs_[other]))
          faults.push_back(describe(runs_[k]) + " lies on " + describe(runs_[other]));
      }
    }
  }

  /// The height, in pixels, of the type of the first text that holds these words; 0 if none does.
  float size_of(std::string_view words) const {
    for (const Run& run : runs_) {
      if (run.words.find(words) != std::string::npos) return run.size;
    }
    return 0;
  }

  std::vector<std::string> faults;
  std::vector<std::string> scrolling;  ///< the regions that hold more than they show, and can be scrolled

 private:
  struct Letter {
    const ImFontGlyph* glyph;
    float size;
  };
  /// Glyphs that were drawn one after another along a line.
  struct Run {
    const ImGuiWindow* window;
    float size;
    bool is_turned;
    ImVec2 pen;  ///< where the next glyph would start
    std::string words;
    std::vector<ImRect> ink;  ///< what can be seen of each glyph
    ImRect bounds{FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX};
    bool is_cut = false;
  };

  /// By each corner in the atlas, since ImGui trims a glyph that a button or a field has no room for.
  void index_glyphs() {
    auto& fonts = ImGui::GetIO().Fonts->Builder->BakedPool;
    for (int k = 0; k < fonts.Size; ++k) {
      if (fonts[k].WantDestroy) continue;
      for (const ImFontGlyph& glyph : fonts[k].Glyphs) {
        if (glyph.Visible == 0) continue;
        for (const float u : {glyph.U0, glyph.U1}) {
          for (const float v : {glyph.V0, glyph.V1}) letters_[{u, v}] = {&glyph, fonts[k].Size};
        }
      }
    }
  }

  /// ImGui names a child "root/panel_1234ABCD/region_1234ABCD".
  static std::string name_of(const ImGuiWindow& window) {
    std::string name = window.Name;
    if (window.ParentWindow == nullptr || (window.Flags & ImGuiWindowFlags_ChildWindow) == 0) return name;
    name = name.substr(std::strlen(window.ParentWindow->Name) + 1);
    name = name.substr(0, name.rfind('_'));
    return window.ParentWindow == window.RootWindow ? name : name_of(*window.ParentWindow) + "/" + name;
  }

  static bool scrolls(const ImGuiWindow& window, int axis) {
    return (axis == 0 ? window.ScrollbarX : window.ScrollbarY) && window.ScrollMax[axis] > 0;
  }

  /// Whether something that is cut at this coordinate is at the edge of a region that scrolls that way.
  static bool can_scroll_to(const ImGuiWindow* window, int axis, float edge) {
    for (; window != nullptr; window = window->ParentWindow) {
      const float slack = window->WindowPadding[axis] + 2;
      const bool is_at_edge =
          edge <= window->InnerRect.Min[axis] + slack || edge >= window->InnerRect.Max[axis] - slack;
      if (scrolls(*window, axis) && is_at_edge) return true;
    }
    return false;
  }

  /// ImGui draws nothing of a line that is wholly outside, so only the size of the contents tells of it.
  void check_contents(const ImGuiWindow& window) {
    for (const int axis : {0, 1}) {
      const float beyond = window.DC.CursorMaxPos[axis] - window.InnerRect.Max[axis];
      if (scrolls(window, axis)) {
        scrolling.push_back(name_of(window));
      } else if (beyond > 0.25F * ImGui::GetStyle().FontSizeBase) {
        faults.push_back(std::format("{} holds {:.0f} pixels more than its {}, and does not scroll", name_of(window),
                                     beyond, axis == 0 ? "width" : "height"));
      }
    }
  }

  void read_glyphs(const ImGuiWindow& window) {
    const ImDrawList& list = *window.DrawList;
    for (const ImDrawCmd& command : list.CmdBuffer) {
      if (command.UserCallback != nullptr || command.TexRef._TexData != ImGui::GetIO().Fonts->TexData) continue;
      for (unsigned k = 0; k + 6 <= command.ElemCount; k += 3) {
        const ImDrawIdx* at = list.IdxBuffer.Data + command.IdxOffset + k;
        if (at[1] != at[0] + 1 || at[2] != at[0] + 2 || at[3] != at[0] || at[4] != at[2] || at[5] != at[0] + 3)
          continue;
        const std::span quad(list.VtxBuffer.Data + command.VtxOffset + at[0], 4);
        for (const ImDrawVert& vertex : quad) {
          const auto letter = letters_.find({vertex.uv.x, vertex.uv.y});
          if (letter == letters_.end()) continue;
          add_glyph(window, letter->second, quad, command.ClipRect);
          break;
        }
      }
    }
  }

  void add_glyph(const ImGuiWindow& window, Letter letter, std::span<const ImDrawVert> quad, ImRect clip) {
    const ImFontGlyph& glyph = *letter.glyph;
    const bool is_turned = quad[0].pos.y != quad[1].pos.y;  // the label of an upright axis
    ImRect box(ImMin(quad[0].pos, quad[2].pos), ImMax(quad[0].pos, quad[2].pos));
    const ImVec2 whole(glyph.X1 - glyph.X0, glyph.Y1 - glyph.Y0);
    const ImVec2 shown = (quad[2].uv - quad[0].uv) / ImVec2(glyph.U1 - glyph.U0, glyph.V1 - glyph.V0);
    const ImVec2 along = is_turned ? ImVec2(-quad[0].pos.y, quad[0].pos.x) : quad[0].pos;
    const ImVec2 origin = along - ImVec2(glyph.X0, glyph.Y0);
    const ImVec2 step = runs_.empty() ? ImVec2() : origin - runs_.back().pen;
    if (runs_.empty() || runs_.back().window != &window || runs_.back().is_turned != is_turned ||
        std::abs(step.y) > 1 || step.x < -1.1F || step.x > 0.5F * letter.size) {
      runs_.push_back({&window, letter.size, is_turned});
    } else if (step.x > 0.12F * letter.size) {
      runs_.back().words += ' ';
    }
    Run& run = runs_.back();
    run.pen = origin + ImVec2(glyph.AdvanceX, 0);
    char bytes[5];
    run.words.append(bytes, ImTextCharToUtf8(bytes, glyph.Codepoint));

    constexpr float margin = 1;  // of a glyph's box, in pixels, which holds little ink
    for (const int axis : {0, 1}) {
      if (box.Min[axis] + margin < clip.Min[axis]) run.is_cut |= !can_scroll_to(&window, axis, clip.Min[axis]);
      if (box.Max[axis] - margin > clip.Max[axis]) run.is_cut |= !can_scroll_to(&window, axis, clip.Max[axis]);
      if ((1 - shown[axis]) * whole[axis] > margin)
        run.is_cut |= !can_scroll_to(&window, axis, box.Min[axis]) && !can_scroll_to(&window, axis, box.Max[axis]);
    }
    box.Expand(ImMax(ImVec2(-0.6F, -0.6F), box.GetSize() * -0.4F));
    if (!box.Overlaps(clip)) return;
    box.ClipWithFull(clip);
    run.ink.push_back(box);
    run.bounds.Add(box);
  }

  /// A menu or a tooltip hides what is under it, and the same words a pixel or two away are a shadow.
  static bool collide(const Run& a, const Run& b) {
    if (a.window->RootWindow != b.window->RootWindow || !a.bounds.Overlaps(b.bounds)) return false;
    if (a.words == b.words && ImLengthSqr(a.pen - b.pen) < std::max(0.07F * a.size * a.size, 8.5F)) return false;
    return std::ranges::any_of(a.ink, [&](const ImRect& one) {
      return std::ranges::any_of(b.ink, [&](const ImRect& other) { return one.Overlaps(other); });
    });
  }

  static std::string describe(const Run& run) { return std::format("'{}' in {}", run.words, name_of(*run.window)); }

  std::map<std::pair<float, float>, Letter> letters_;
  std::vector<Run> runs_;
};

}  // namespace cellglass
