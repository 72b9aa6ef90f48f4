#include "diagnostics/explain.h"

#include <map>

namespace clyde {
namespace {

bool hasChildLike(const Diagnostic& parent, const Diagnostic& wanted)
{
    return std::ranges::any_of(parent.children, [&](const Diagnostic& child) {
        const bool sameLine =
            child.location.file == wanted.location.file && child.location.line == wanted.location.line;
        const bool isStep = child.role == Role::IncludeStep || child.role == Role::MacroStep;
        return child.role == wanted.role && sameLine &&
               (isStep || child.message == wanted.message ||
                (child.location.line > 0 && child.location.column == wanted.location.column));
    });
}

void absorb(Diagnostic& driver, Diagnostic clang)
{
    driver.origin = Origin::DriverAndClang;
    if (driver.location.column == 0 || driver.location.column == clang.location.column) {
        clang.location.length = std::max(clang.location.length, driver.location.length);
        driver.location = clang.location;
    }
    if (driver.help.empty())
        driver.help = std::move(clang.help);
    if (driver.fixes.empty())
        driver.fixes = std::move(clang.fixes);
    std::erase_if(clang.children, [&](const Diagnostic& child) { return hasChildLike(driver, child); });
    std::ranges::move(clang.children, std::back_inserter(driver.children));
    std::stable_partition(driver.children.begin(), driver.children.end(),
                          [](const Diagnostic& child) { return child.role != Role::Detail; });
}

/// How surely two diagnostics on one line are the same; 0 if they are not.
int likeness(const Diagnostic& driver, const Diagnostic& clang)
{
    if (driver.origin == Origin::DriverAndClang || driver.severity == Severity::Note)
        return 0;
    const bool sameColumn = driver.location.column == clang.location.column || driver.location.column == 0;
    const bool sameWords = driver.message.starts_with(clang.message) || clang.message.starts_with(driver.message);
    return (sameWords ? 2 : 0) + (sameColumn ? 1 : 0);
}

using LineTable = std::multimap<std::pair<std::string, int>, Diagnostic*>;

void addToTable(LineTable& table, Diagnostics& diagnostics)
{
    for (Diagnostic& diagnostic : diagnostics)
        table.emplace(std::pair(diagnostic.location.file, diagnostic.location.line), &diagnostic);
}

} // namespace

Diagnostics mergeDiagnostics(Diagnostics driver, Diagnostics clang)
{
    const bool driverAccepts = !hasErrors(driver);
    LineTable table;
    addToTable(table, driver);
    std::multimap<std::pair<std::string, int>, Diagnostic> followOns;
    for (const Diagnostic& cause : driver)
        for (const Diagnostic& child : cause.children)
            if (child.severity != Severity::Note)
                followOns.emplace(std::pair(child.location.file, child.location.line), child);

    Diagnostics clangOnly;
    for (Diagnostic& diagnostic : clang) {
        const std::pair line(diagnostic.location.file, diagnostic.location.line);
        const auto [first, last] = table.equal_range(line);
        const auto best = std::ranges::max_element(
            first, last, {}, [&](const auto& entry) { return likeness(*entry.second, diagnostic); });
        const auto [firstFolded, lastFolded] = followOns.equal_range(line);
        if (best != last && likeness(*best->second, diagnostic) > 0)
            absorb(*best->second, std::move(diagnostic));
        else if (std::none_of(firstFolded, lastFolded,
                              [&](const auto& entry) { return likeness(entry.second, diagnostic) > 0; }))
            clangOnly.push_back(std::move(diagnostic));
    }
    for (Diagnostic& diagnostic : clangOnly) {
        if (driverAccepts && diagnostic.severity == Severity::Error) {
            diagnostic.severity = Severity::Warning;
            diagnostic.help.insert(0, "This device's compiler accepts this; others may not. ");
            for (Diagnostic& child : diagnostic.children)
                child.severity = std::max(child.severity, Severity::Warning);
        }
        driver.push_back(std::move(diagnostic));
    }
    return driver;
}

} // namespace clyde
