#include "html_report/html_report.h"

#include "base/text.h"
#include "base/units.h"
#include "diagnostics/render.h"
#include "html_report/html.h"
#include "html_report/marked_source.h"
#include "html_report/run_sections.h"
#include "plan/launches.h"

#include <fmt/ranges.h>

#include <QDateTime>

#include <cctype>
#include <filesystem>

namespace clyde {
namespace {

using html::escaped;

constexpr std::string_view styleSheets[] = {
#include "report_style.inc"
};

std::vector<SourceFile> filesOf(const Report& report)
{
    std::vector<SourceFile> files;
    if (report.source)
        files = report.source->source.writtenFiles();
    if (!report.experimentText.empty())
        files.push_back({report.experimentPath, std::string(withoutBom(report.experimentText))});
    return files;
}

std::string verdictOf(const Report& report)
{
    if (report.status != Status::Ok || !report.run) {
        std::string words = replaceAll(nameOf(report.status), "-", " ");
        words[0] = static_cast<char>(std::toupper(words[0]));
        return words;
    }
    if (const std::uint64_t all = launchCount(report.plan->sequence); report.run->launchesDone < all)
        return fmt::format("Stopped after launch {} of {}", formatCount(report.run->launchesDone), formatCount(all));
    const std::size_t checks = report.run->checks.size();
    return checks == 0 ? "Ran, with no checks" : formatCount(checks, "check") + (checks == 1 ? " passes" : " pass");
}

/// A run on another machine may have left its data there.
Result<> fetchData(const RunResult& run)
{
    for (const BufferResult& buffer : run.buffers)
        if (buffer.after)
            CLYDE_TRY(buffer.after->stored.fetch());
    for (const CheckResult& check : run.checks)
        if (!check.passed && check.expected)
            CLYDE_TRY(check.expected->stored.fetch());
    return {};
}

class ReportPage {
public:
    ReportPage(const Report& report, const std::optional<Verdict>& goals)
        : m_report(report), m_goals(goals), m_files(filesOf(report)), m_diagnostics(flattened(report.diagnostics)),
          m_folder(folderOf(m_files.empty() ? absolutePath("report") : m_files.back().path))
    {
        std::erase_if(m_diagnostics, [](const Diagnostic* found) { return found->isNoise; });
    }

    std::string render() const
    {
        const std::string title = m_files.empty() ? "Run" : escaped(fileNameOf(m_files.front().path));
        const std::string verdict = verdictOf(m_report) + (m_goals ? "; " + lowerCase(m_goals->summary()) : "");
        std::string page = fmt::format(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" "
            "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>{0} – Clyde report</title>\n<style>\n{1}</style>\n</head>\n<body>\n"
            "<header><h1>{0}</h1><span class=\"verdict {2}\">{3}</span></header>\n<p class=\"facts\">{4}</p>\n",
            title, styleSheets[0],
            m_report.status == Status::Ok && (!m_goals || m_goals->status == Status::Ok) ? "good" : "bad", verdict,
            facts());
        const auto addSection = [&page](std::string_view heading, const std::string& contents) {
            if (!contents.empty())
                page += fmt::format("<section>\n<h2>{}</h2>\n{}</section>\n", heading, contents);
        };
        addSection("Goals", goals());
        addSection("Settings", settings());
        addSection("Problems", problems());
        if (m_report.run) {
            addSection("Checks", html::checksOf(m_report));
            addSection("Timings", html::timingsOf(m_report));
            addSection("Data", html::buffersOf(m_report));
        }
        addSection("Output", output());
        addSection("Source", sources());
        return page + "</body>\n</html>\n";
    }

private:
    std::string shortPath(const std::string& path) const
    {
        return std::filesystem::path(path).lexically_proximate(m_folder).string();
    }

    std::string facts() const
    {
        std::string text;
        if (const auto& device = m_report.device)
            text = fmt::format("{} · {} {} · ", device->name, device->platform, device->driverVersion);
        return escaped(text + QDateTime::currentDateTime().toString("yyyy-MM-dd HH:mm t").toStdString());
    }

    std::string goals() const
    {
        if (!m_goals)
            return {};
        constexpr std::array states{"– untried", "<b class=\"good\">✓ holds</b>", "<b class=\"bad\">✗ fails</b>"};
        const auto shown = [this](const std::string& note) { return escaped(replaceAll(note, m_folder + '/', "")); };
        if (!m_goals->isJudged())
            return fmt::format("<p>{}. {}</p>\n", m_goals->summary(), shown(m_goals->reason()));
        std::string markup = "<table class=\"goals\">\n" + html::row({"Goal", "Outcome", "Note"}, "th");
        for (const Goal& goal : m_goals->goals)
            markup +=
                html::row({escaped(goal.title), states.at(static_cast<std::size_t>(goal.state)), shown(goal.note)});
        return markup + "</table>\n";
    }

    /// As they were used, since `--set` and variants leave the experiment's text as it is.
    std::string settings() const
    {
        std::vector<std::string> words;
        if (m_report.plan)
            for (const auto& [name, value] : m_report.plan->params)
                words.push_back(fmt::format("{}={}", name, value.toString()));
        if (const auto& program = m_report.source) {
            for (const Define& define : program->source.defines)
                words.push_back(fmt::format("-D{}={}", define.name, define.value));
            words.insert(words.end(), program->source.options.begin(), program->source.options.end());
            for (const std::string& header : program->source.forcedIncludes)
                words.push_back("-include " + fileNameOf(header));
        }
        return words.empty() ? "" : "<pre>" + escaped(fmt::to_string(fmt::join(words, "  "))) + "</pre>\n";
    }

    std::string linkTo(const SourceLocation& at) const
    {
        if (at.file.empty())
            return {};
        const std::string place = escaped(shortPath(at.file)) + (at.line > 0 ? fmt::format(":{}", at.line) : "");
        const auto file = std::ranges::find(m_files, at.file, &SourceFile::path);
        return file == m_files.end() || at.line == 0
                   ? place
                   : fmt::format("<a href=\"#file{}-{}\">{}</a>", file - m_files.begin(), at.line, place);
    }

    std::string problems() const
    {
        std::string markup;
        for (const Diagnostic* found : m_diagnostics)
            markup +=
                fmt::format("<div class=\"problem {0}\"><b>{0}:</b> {1} {2}<p>{3}</p></div>\n", nameOf(found->severity),
                            escaped(found->message), linkTo(found->location), escaped(found->help));
        return markup;
    }

    std::string output() const
    {
        std::string markup = m_report.output.empty() ? "" : "<pre>\n" + escaped(m_report.output) + "</pre>\n";
        if (m_report.outputBytesCut > 0)
            markup +=
                fmt::format("<p>Cut here: there was at least {} more.</p>\n", formatBytes(m_report.outputBytesCut));
        return markup;
    }

    std::string sources() const
    {
        std::string markup;
        for (std::size_t index = 0; index < m_files.size(); ++index)
            markup += fmt::format("<h3>{}</h3>\n{}", escaped(shortPath(m_files[index].path)),
                                  html::markedSource(m_files[index], m_diagnostics, fmt::format("file{}", index)));
        return markup;
    }

    const Report& m_report;
    const std::optional<Verdict>& m_goals;
    std::vector<SourceFile> m_files; ///< the experiment comes last
    std::vector<const Diagnostic*> m_diagnostics;
    std::string m_folder;
};

} // namespace

Result<> checkReportPath(const std::string& path)
{
    if (const std::string extension = extensionOf(path); extension != ".html" && extension != ".htm")
        return fail("a report is a web page, so '{}' must end in .html", path);
    return {};
}

Result<> writeHtmlReport(const std::string& path, const Report& report, const std::optional<Verdict>& goals)
{
    CLYDE_TRY(checkReportPath(path));
    if (report.run)
        CLYDE_TRY(fetchData(*report.run));
    return writeFile(path, ReportPage(report, goals).render());
}

} // namespace clyde
