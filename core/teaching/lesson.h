#pragma once

#include "base/result.h"

#include <string>
#include <vector>

namespace clyde {

/// A folder with lesson.md, lesson.toml and the starter that it names. Clyde never writes there.
struct Lesson {
    enum class Diagram { Launch, Trace };

    std::string folder; ///< absolute
    std::string name;   ///< the folder's, such as "02-range-guards"
    std::string title;  ///< its first "# " heading
    /// Markdown: what follows the title, without the hints.
    std::string text;
    std::vector<std::string> hints; ///< Markdown: each "## Hint" section, the gentlest first
    Diagram diagram = Diagram::Launch;
    bool needsSimulator = false; ///< it uses what many devices lack

    std::string experimentPath() const { return folder + "/lesson.toml"; }
};

/// The folder of the course that comes with Clyde.
std::string bundledCourseFolder();

Result<Lesson> readLesson(const std::string& folder);

/// The lessons in the folders inside `folder`, in the natural order of their names; or that one, if it is a lesson.
Result<std::vector<Lesson>> readCourse(const std::string& folder);

} // namespace clyde
