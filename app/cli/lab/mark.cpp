// cellglass lab mark: a class's files, with a row of CSV for each.
#include <omp.h>

#include <algorithm>
#include <format>
#include <iostream>

#include "app/cli/lab/exercises.hpp"
#include "app/cli/lab/marking_report.hpp"
#include "engine/core/text.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {
namespace {

struct Submission {
  Path path;
  lab::Marking marking;
  std::string problem;  ///< why it has no marking
  bool is_unreadable = false;
};

std::vector<Submission> submissions_in(const Path& folder) {
  std::vector<Submission> submissions;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    if (lower_case(entry->path().extension().string()) == ".cu") submissions.push_back({entry->path()});
  }
  if (error) throw InputError(std::format("cannot read the folder {}: {}", folder.string(), error.message()));
  if (submissions.empty()) throw InputError(folder.string() + " holds no .cu file; folders within it are not searched");
  std::ranges::sort(submissions, {}, &Submission::path);
  return submissions;
}

void mark_submission(const lab::Marker& marker, Submission& submission) {
  try {
    submission.is_unreadable = true;
    // A link could lead to the reference, or to a private file that a compile error would then quote.
    if (is_symlink(submission.path)) throw InputError("it is a link, and links are not followed");
    const Listing listing(submission.path);
    submission.is_unreadable = false;
    submission.marking = marker.mark(listing.source());
  } catch (const std::exception& error) {
    submission.problem = error.what();
  }
}

/// A spreadsheet takes a cell for a formula by its first letter, even within quotes.
std::string csv_text(std::string_view text) {
  constexpr std::size_t most_bytes = 1000;
  std::string cell = printable(text.substr(0, most_bytes));
  std::ranges::replace_if(cell, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  if (const std::string_view start = trimmed(cell).substr(0, 1); start.find_first_of("=+-@") == 0) cell.insert(0, "'");
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

/// The first thing that is wrong.
struct Complaint {
  std::string kind, line, message;
};

Complaint complaint_about(const Submission& submission) {
  const lab::Marking& marking = submission.marking;
  if (!submission.problem.empty())
    return {submission.is_unreadable ? "unreadable" : "not-marked", "", submission.problem};
  if (!marking.findings.empty()) {
    const lab::Finding& first = marking.findings.front();
    return {name_of(first.kind), first.line > 0 ? std::to_string(first.line) : "", first.message};
  }
  if (marking.failed_case && marking.failed_case->wrong)
    return {"wrong-answer", "", marking.failed_case->wrong->message};
  return {};
}

std::string marks_header() {
  std::string header = "file,passed,goals_reached,goals,cases_passed,findings,kind,line,failed_case,message";
  for (const lab::CostCounter& counter : lab::cost_counters) header += std::format(",{}", counter.name);
  return header + ",lanes_active,gpu_microseconds\n";
}

/// Only files that passed have costs, which are then all of the same input.
std::string marks_row(const Submission& submission, const lab::Exercise& exercise) {
  const lab::Marking& marking = submission.marking;
  const Complaint complaint = complaint_about(submission);
  std::string row = std::format(
      "{},{},{},{},{},{},{},{},{},{}", csv_text(submission.path.filename().string()), marking.passed,
      marking.goals_reached(), exercise.goals.size(), marking.cases_passed, marking.findings.size(), complaint.kind,
      complaint.line, csv_text(marking.failed_case ? marking.failed_case->name : ""), csv_text(complaint.message));
  for (const lab::CostCounter& counter : lab::cost_counters)
    row += marking.passed ? std::format(",{}", marking.costs.*counter.count) : ",";
  row += marking.passed ? std::format(",{:.2f}", marking.costs.lanes_active()) : ",";
  return row + (marking.native ? std::format(",{:.2f}\n", marking.native->microseconds) : ",\n");
}

void print_marks(const Arguments& arguments, const lab::Exercise& exercise, std::span<const Submission> submissions) {
  const auto passed = std::ranges::count_if(submissions, [](const Submission& one) { return one.marking.passed; });
  Json rows = Json::array();
  std::vector<std::vector<std::string>> table;
  for (const Submission& submission : submissions) {
    const Complaint complaint = complaint_about(submission);
    const lab::Marking& marking = submission.marking;
    std::string name = submission.path.filename().string();
    rows.push_back({{"file", name}, {"problem", submission.problem.empty() ? Json() : Json(submission.problem)}});
    rows.back().update(marking_json(marking));
    std::ranges::replace(name, '\n', ' ');
    table.push_back({printable(name),
                     marking.passed
                         ? std::format("passed, with {} of {} goals", marking.goals_reached(), marking.goals.size())
                         : complaint.kind + (complaint.line.empty() ? "" : " on line " + complaint.line)});
  }
  if (arguments.json) {
    return print_lab_json(arguments, {{"exercise", exercise.name},
                                      {"files", submissions.size()},
                                      {"passed", passed},
                                      {"path", arguments.out},
                                      {"rows", std::move(rows)}});
  }
  if (arguments.out == "-") return;
  print_table(table);
  std::cout << std::format("\n{} of {} passed. Wrote {}.\n", passed, submissions.size(), printable(arguments.out));
}

}  // namespace

void lab_mark(const Arguments& arguments) {
  std::vector<Submission> submissions = submissions_in(arguments.subject);
  const lab::Exercise exercise = lab::load_exercise(arguments.lab.exercise);
  std::vector<Path> inputs = exercise_inputs(arguments.lab.exercise, exercise);
  for (const Submission& submission : submissions) inputs.push_back(submission.path);
  check_not_input(arguments.out, inputs);
  check_can_hold_csv(arguments.out);
  if (lower_case(Path(arguments.out).extension().string()) == ".cu")
    throw InputError(arguments.out + ": the marks are written as .csv or .csv.gz");
  ByteWriter file = open_output(arguments.out, arguments);
  const lab::Marker marker(exercise, {.natively = arguments.lab.native});

  // Files that shared the GPU would spoil each other's times.
  const int asked = arguments.lab.native ? 1 : arguments.device.threads;
  {
    ProgressLine progress;
    std::size_t done = 0;
#pragma omp parallel for schedule(dynamic) num_threads(asked > 0 ? asked : omp_get_num_procs())
    for (Submission& submission : submissions) {
      mark_submission(marker, submission);
#pragma omp critical
      progress.show(std::format("marked {} of {}", ++done, submissions.size()));
    }
  }

  file.write(marks_header());
  for (const Submission& submission : submissions) file.write(marks_row(submission, exercise));
  file.commit();
  print_marks(arguments, exercise, submissions);
  for (const Submission& submission : submissions) {
    if (!submission.problem.empty() && !submission.is_unreadable)
      throw Error(std::format("{} could not be marked: {}", submission.path.string(), submission.problem));
  }
}

}  // namespace cellglass
