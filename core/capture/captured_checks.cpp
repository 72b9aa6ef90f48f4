#include "capture/captured_checks.h"

#include "data/formats/data_file.h"
#include "data/tolerance.h"
#include "toml/editor.h"

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

/// More than this many would bury the rest of the experiment.
constexpr std::size_t mostFieldChecks = 16;

std::string checkText(const CapturedOutput& output, const std::string& field, const std::optional<Tolerance>& tolerance)
{
    std::string text = fmt::format("\n[[checks]]\nbuffer = {}\n", tomlString(output.name));
    if (!field.empty())
        text += fmt::format("field = {}\n", tomlString(field));
    text += fmt::format("file = {}\n", tomlString(output.after));
    if (tolerance)
        text +=
            fmt::format("abs = {:.2g} # the default tolerance would miss some of what the launch did\nrel = {:.2g}\n",
                        std::isnormal(tolerance->absolute) ? tolerance->absolute : 0, tolerance->relative);
    return text;
}

} // namespace

Result<std::string> checksOf(const CapturedOutput& output, const std::string& folder)
{
    const std::vector<Column> columns = columnsOf(output.type);
    if (std::ranges::none_of(columns, isFloating, &Column::scalar))
        return checkText(output, "", std::nullopt);
    const Array after = CLYDE_TRY(readDataFile(resolvePath(folder, output.after), {output.type}));
    // One that did not change may yet be given a blank start.
    const Array before = output.before == output.after
                             ? Array{after.type, after.shape}
                             : CLYDE_TRY(readDataFile(resolvePath(folder, output.before), {output.type}));
    const std::vector<std::optional<Tolerance>> tolerances = tolerancesForChanges(before, after);
    if (columns.size() == 1)
        return checkText(output, "", tolerances[0]);

    std::string ofFields;
    std::size_t count = 0;
    Tolerance narrowest{HUGE_VAL, HUGE_VAL};
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (const std::optional<Tolerance>& tolerance = tolerances[column]) {
            ofFields += checkText(output, columns[column].name, tolerance);
            narrowest = {std::min(narrowest.absolute, tolerance->absolute),
                         std::min(narrowest.relative, tolerance->relative)};
            ++count;
        }
    }
    if (count <= mostFieldChecks)
        return checkText(output, "", std::nullopt) + ofFields;
    narrowest.absolute = std::min(narrowest.absolute, 0.5); // it applies to integer fields too
    return checkText(output, "", narrowest);
}

bool changedInValue(const CapturedOutput& output, const std::string& folder)
{
    if (output.before == output.after)
        return false;
    const Result<Array> before = readDataFile(resolvePath(folder, output.before), {output.type});
    const Result<Array> after = readDataFile(resolvePath(folder, output.after), {output.type});
    return !before || !after || nextMismatch(*before, {std::make_shared<Array>(*after)}, 0).has_value();
}

} // namespace clyde
