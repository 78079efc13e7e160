// A lesson as one page of HTML that needs no other file.
#pragma once

#include <string>
#include <vector>

namespace cellglass {

struct HandoutStep {
  std::string png, caption, task;
  std::string exercise;  ///< its title and statement; empty for none

  std::string ask, answer;  ///< empty for no question
  std::vector<std::string> choices;
  bool predicts = false;  ///< then the picture is hidden with the answer
};

std::string handout_page(const std::string& title, const std::string& description,
                         const std::vector<HandoutStep>& steps);

}  // namespace cellglass
