#include "teaching/grade_sheets.h"

#include "base/tables.h"
#include "base/text.h"
#include "diagnostics/render.h"

#include <QXmlStreamWriter>

#include <fmt/ranges.h>

namespace clyde {
namespace {

constexpr std::size_t mostFindingsShown = 3;
constexpr std::size_t longestLine = 2000;

/// Valid UTF-8 in short lines, with nothing that a terminal would act on or that XML cannot hold.
QString tamed(std::string_view text)
{
    QStringList lines = QString::fromUtf8(text).split('\n');
    for (QString& line : lines) {
        if (std::size_t(line.size()) > longestLine)
            line = QString::fromUtf8(line.left(longestLine).toUtf8()) + "...";
        for (QChar& character : line)
            if ((character.category() == QChar::Other_Control && character != '\t') || character.isNonCharacter())
                character = '?';
    }
    return lines.join('\n');
}

std::string onOneLine(std::string_view text)
{
    return tamed(text).replace('\n', ' ').toStdString();
}

/// Only the judged file gets its bare name, so that no other can be quoted in its place.
void dropFolders(Diagnostic& diagnostic, const std::string& judged)
{
    SourceLocation& place = diagnostic.location;
    if (place.file != judged && fileNameOf(place.file) == fileNameOf(judged))
        place = {};
    place.file = fileNameOf(place.file);
    for (Diagnostic& child : diagnostic.children)
        dropFolders(child, judged);
}

std::string describeFindings(const Verdict& verdict, Diagnostics findings, const std::string& more)
{
    const std::size_t found = findings.size();
    findings.resize(std::min(found, mostFindingsShown));
    for (Diagnostic& finding : findings)
        dropFolders(finding, verdict.path);
    if (!more.empty())
        findings.front().help = trimmed(findings.front().help + '\n' + more);
    const auto ownText = [&verdict](const std::string& name) {
        return name == fileNameOf(verdict.path) ? std::optional(verdict.text) : std::nullopt;
    };
    std::string text = renderDiagnostics(findings, ownText, false);
    if (found > findings.size())
        text += fmt::format("and {} more\n", found - findings.size());
    return "    " + replaceAll(trimmed(text), "\n", "\n    ") + '\n';
}

std::string csvRow(const std::vector<std::string>& cells)
{
    std::vector<std::string> quoted;
    std::ranges::transform(cells, std::back_inserter(quoted),
                           [](const std::string& cell) { return csvCell(tamed(cell).toStdString()); });
    return fmt::format("{}\r\n", fmt::join(quoted, ","));
}

} // namespace

std::string_view nameOf(Goal::State state)
{
    return state == Goal::State::Holds ? "holds" : state == Goal::State::Fails ? "fails" : "untried";
}

std::string feedbackOf(const Verdict& verdict, const std::function<std::string(const Goal&)>& moreAbout)
{
    std::string text;
    bool hasShownValues = false;
    for (const Goal& goal : verdict.goals) {
        const char* mark = goal.state == Goal::State::Holds ? "ok" : goal.state == Goal::State::Fails ? "FAILS" : "-";
        text += fmt::format("{:<5} {}", mark, goal.title);
        // Later cases mostly fail for the first one's reason.
        if (!goal.evidence || (goal.kind == Goal::Kind::Values && std::exchange(hasShownValues, true))) {
            const std::string& note = goal.evidence ? goal.evidence->diagnostics.front().message : goal.note;
            text += note.empty() ? "\n" : fmt::format(" ({})\n", note);
            continue;
        }
        Trial trial = goal.evidence->trial;
        if (goal.kind == Goal::Kind::Values)
            trial.settings.clear();
        text += trial.describe().empty() ? "\n" : fmt::format(" (tried with {})\n", trial.describe());
        text += describeFindings(verdict, goal.evidence->diagnostics, moreAbout ? moreAbout(goal) : "");
    }
    return tamed(text + verdict.summary() + '\n').toStdString();
}

std::string printableNameOf(const Grades& grades, const Verdict& verdict)
{
    return onOneLine(grades.nameOf(verdict));
}

std::string gradesAsFeedback(const Grades& grades)
{
    std::string text;
    for (const Verdict& verdict : grades.verdicts)
        text += fmt::format("== {}\n{}\n", printableNameOf(grades, verdict), feedbackOf(verdict));
    return text;
}

std::string gradesAsTable(const Grades& grades)
{
    std::vector<std::vector<std::string>> rows{{"Submission", "Result", "Goals", "Why"}};
    for (const Verdict& verdict : grades.verdicts)
        rows.push_back({printableNameOf(grades, verdict), std::string(nameOf(verdict.status)),
                        fmt::format("{}/{}", verdict.goalsHeld(), verdict.goals.size()), onOneLine(verdict.reason())});
    return alignedTable(rows) + grades.summary() + '\n';
}

std::string gradesAsCsv(const Grades& grades)
{
    std::vector<std::string> header{"submission", "passed", "status", "goals_held", "goals"};
    if (!grades.verdicts.empty())
        std::ranges::transform(grades.verdicts.front().goals, std::back_inserter(header), &Goal::title);
    header.emplace_back("feedback");
    std::string csv = csvRow(header);
    for (const Verdict& verdict : grades.verdicts) {
        std::vector<std::string> cells{grades.nameOf(verdict), verdict.status == Status::Ok ? "true" : "false",
                                       std::string(nameOf(verdict.status)), std::to_string(verdict.goalsHeld()),
                                       std::to_string(verdict.goals.size())};
        for (const Goal& goal : verdict.goals)
            cells.emplace_back(nameOf(goal.state));
        cells.push_back(feedbackOf(verdict));
        csv += csvRow(cells);
    }
    return csv;
}

std::string gradesAsJUnit(const Grades& grades)
{
    const std::size_t skipped = grades.unjudged();
    const QString suite = tamed(fileNameOf(grades.experimentPath));
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    for (const char* element : {"testsuites", "testsuite"}) {
        xml.writeStartElement(element);
        xml.writeAttribute("name", suite);
        xml.writeAttribute("tests", QString::number(grades.verdicts.size()));
        xml.writeAttribute("failures", QString::number(grades.verdicts.size() - grades.passed() - skipped));
        xml.writeAttribute("errors", "0");
        xml.writeAttribute("skipped", QString::number(skipped));
    }
    for (const Verdict& verdict : grades.verdicts) {
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", suite);
        xml.writeAttribute("name", tamed(grades.nameOf(verdict)));
        if (!verdict.isJudged()) {
            xml.writeEmptyElement("skipped");
        } else {
            xml.writeStartElement(verdict.status == Status::Ok ? "system-out" : "failure");
            if (verdict.status != Status::Ok) {
                xml.writeAttribute("type", tamed(nameOf(verdict.status)));
                xml.writeAttribute("message", tamed(verdict.reason()));
            }
            xml.writeCharacters(tamed(feedbackOf(verdict)));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }
    xml.writeEndDocument();
    return bytes.toStdString();
}

} // namespace clyde
