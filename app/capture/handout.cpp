#include "app/capture/handout.hpp"

#include <format>

#include "app/capture/markup.hpp"

namespace cellglass {
namespace {

constexpr std::string_view handout_style =
    "body { font: 17px/1.5 'IBM Plex Sans', sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em; color: "
    "#1b2430; }\n"
    "section { break-inside: avoid; margin-bottom: 2.5em; }\n"
    "img { width: 100%; border-radius: 6px; }\n"
    "p, pre { white-space: pre-wrap; }\n"
    ".question { border-left: 4px solid #1673b5; padding-left: 1em; }\n"
    "summary { cursor: pointer; color: #1673b5; }\n";

std::string html_element(std::string_view tag, std::string_view words, std::string_view lead = "") {
  return words.empty() ? "" : std::format("<{0} dir=\"auto\">{1}{2}</{0}>\n", tag, lead, escaped_for_markup(words));
}

std::string handout_section(const HandoutStep& step, std::size_t number) {
  const std::string view =
      std::format("<img alt=\"The window at step {}\" src=\"{}\">\n", number, png_data_url(step.png)) +
      html_element("p", step.caption) + html_element("p", step.task, "<b>Try:</b> ") +
      html_element("pre", step.exercise);
  std::string html = std::format("<section>\n<h2>Step {}</h2>\n{}", number, step.predicts ? "" : view);
  if (step.ask.empty()) return html + "</section>\n";
  html += "<div class=\"question\">\n" +
          html_element("p", step.ask, step.predicts ? "<b>Predict:</b> " : "<b>Question:</b> ");
  std::string choices;
  for (const std::string& choice : step.choices) choices += html_element("li", choice);
  if (!choices.empty()) html += "<ol type=\"a\">\n" + choices + "</ol>\n";
  return html + std::format("<details>\n<summary>Show the answer</summary>\n{}{}</details>\n</div>\n</section>\n",
                            html_element("p", step.answer), step.predicts ? view : "");
}

}  // namespace

std::string handout_page(const std::string& title, const std::string& description,
                         const std::vector<HandoutStep>& steps) {
  std::string page = std::format(
      "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
      "content=\"width=device-width\">\n"
      "<title>{}</title>\n<style>\n{}</style>\n</head>\n<body>\n{}{}",
      escaped_for_markup(title), handout_style, html_element("h1", title), html_element("p", description));
  for (std::size_t k = 0; k < steps.size(); ++k) page += handout_section(steps[k], k + 1);
  return page + "</body>\n</html>\n";
}

}  // namespace cellglass
