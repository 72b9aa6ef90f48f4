#include "diagnostics/diagnose_build.h"

#include "base/wildcard.h"
#include "diagnostics/explain.h"
#include "diagnostics/log_places.h"

#include <utility>

namespace clyde {
namespace {

Diagnostic driverNote(SourceLocation location, std::string message, Role role)
{
    return {.severity = Severity::Note,
            .origin = Origin::Driver,
            .location = std::move(location),
            .message = std::move(message),
            .role = role};
}

bool isChatter(const LogEntry& entry)
{
    return entry.severity != Severity::Error &&
           matchAny({"*overriding noinline attribute*", "argument unused during compilation*",
                     "no previous prototype for function*"},
                    entry.text);
}

/// Compilers expand tabs, escape other characters and shorten long lines, so only a plain quote can disagree.
bool quotes(const LogEntry& entry, std::string_view line)
{
    const auto isEscaped = matchAny({"*...*", "*U+*"}, entry.quote).has_value();
    return isEscaped || std::ranges::equal(tokenize(entry.quote), tokenize(line), {}, &Token::text, &Token::text);
}

/// Arm's compiler does not say which name it means.
void nameMarkedWord(Diagnostic& diagnostic, const LogEntry& entry, const IndexedFile* file)
{
    const std::string_view marked =
        std::string_view(entry.quote).substr(std::min(entry.caret.find('^'), entry.quote.size()));
    const std::vector<Token> quoted = tokenize(marked);
    if (const Token* word = !quoted.empty() ? quoted.data() : file ? file->tokenAt(diagnostic.location) : nullptr)
        diagnostic.message += fmt::format(": '{}'", word->text);
}

/// Builds diagnostics from the entries of one log, in their order.
class LogReader {
public:
    LogReader(std::span<const LogEntry> entries, const ProgramSource& program, bool foreign)
        : m_index(program), m_places(entries, m_index, foreign), m_foreign(foreign)
    {
        for (const LogEntry& entry : entries)
            add(entry);
    }

    /// Trailers fold under the last error, or become the error if there is none.
    Diagnostics finish(bool failed)
    {
        if (!hasErrors(m_diagnostics) && (failed || !m_trailers.empty())) {
            Diagnostic error = driverNote({}, "the build failed, and the driver gave no reason", Role::Message);
            if (!m_trailers.empty()) {
                error.message = m_trailers.front();
                m_trailers.erase(m_trailers.begin());
            }
            error.severity = Severity::Error;
            m_diagnostics.push_back(std::move(error));
        }
        const auto last =
            std::ranges::find(m_diagnostics.rbegin(), m_diagnostics.rend(), Severity::Error, &Diagnostic::severity);
        for (std::string& trailer : m_trailers) {
            last->children.push_back(driverNote({}, std::move(trailer), Role::Detail));
            last->children.back().isNoise = true;
        }
        return std::move(m_diagnostics);
    }

private:
    void add(const LogEntry& entry)
    {
        if (entry.kind == LogLine::Kind::Trailer) {
            m_trailers.push_back(entry.text);
            m_trailers.insert(m_trailers.end(), entry.details.begin(), entry.details.end());
        } else if (entry.kind == LogLine::Kind::Message && entry.severity == Severity::Note && m_parent) {
            addNote(m_diagnostics[*m_parent], entry);
        } else {
            m_diagnostics.push_back(convert(entry));
            if (entry.severity == Severity::Note)
                return;
            m_parent = m_diagnostics.size() - 1;
            m_parentIsAstray = entry.place.line > 0 && !m_places.isUsers(entry.place);
            addSteps(m_diagnostics.back(), entry);
        }
    }

    Diagnostic convert(const LogEntry& entry)
    {
        Diagnostic diagnostic = driverNote(m_places.resolve(entry.place, &entry), entry.text, Role::Message);
        diagnostic.severity = entry.severity;
        diagnostic.isNoise = isChatter(entry);
        for (const std::string& detail : entry.details)
            diagnostic.children.push_back(driverNote({}, detail, Role::Detail));
        const IndexedFile* file = m_index.find(diagnostic.location.file);
        if (entry.text == "implicit declarations are not allowed")
            nameMarkedWord(diagnostic, entry, file);
        const bool differs =
            m_foreign && file && !entry.caret.empty() && !quotes(entry, file->lines().line(diagnostic.location.line));
        if (differs)
            diagnostic.children.push_back(
                driverNote({}, "the log quotes other text for this line, so it may be of another version of the file",
                           Role::Detail));
        if (!entry.caret.empty() && (!file || differs)) {
            const std::string excerpt = fmt::format("{}\n{}{}{}", entry.quote, entry.caret,
                                                    entry.insertion.empty() ? "" : "\n", entry.insertion);
            diagnostic.children.push_back(driverNote({}, excerpt, Role::Excerpt));
        }
        return diagnostic;
    }

    void addNote(Diagnostic& parent, const LogEntry& entry)
    {
        parent.children.push_back(convert(entry));
        if (entry.text.starts_with("expanded from"))
            parent.children.back().role = Role::MacroStep;
        if (m_places.isUsers(entry.place))
            moveToUsersCode(parent, SourceLocation(parent.children.back().location));
    }

    void addSteps(Diagnostic& diagnostic, const LogEntry& entry)
    {
        if (m_places.isUsers(entry.spelling))
            addSpelling(diagnostic, m_places.resolve(entry.spelling));
        for (const SourceLocation& step : std::vector(entry.includedFrom.rbegin(), entry.includedFrom.rend())) {
            if (!m_places.isUsers(step))
                continue;
            const SourceLocation at = m_places.resolve(step);
            if (m_parentIsAstray)
                moveToUsersCode(diagnostic, at);
            else
                diagnostic.children.push_back(driverNote(at, "included from here", Role::IncludeStep));
        }
    }

    /// Text that was written as a macro's argument is marked where it stands, as other compilers do.
    void addSpelling(Diagnostic& diagnostic, const SourceLocation& spelling)
    {
        const IndexedFile* file = m_index.find(spelling.file);
        const Token* token = file ? file->tokenAt(spelling) : nullptr;
        if (m_parentIsAstray)
            moveToUsersCode(diagnostic, spelling);
        else if (token && !token->inDirective)
            diagnostic.location = spelling;
        else
            diagnostic.children.push_back(driverNote(spelling, "expanded from a macro", Role::MacroStep));
    }

    /// Moves a diagnostic from the driver's own headers to the first of the user's lines that the log connects to it.
    void moveToUsersCode(Diagnostic& diagnostic, const SourceLocation& home)
    {
        if (!std::exchange(m_parentIsAstray, false))
            return;
        if (diagnostic.location.line > 0)
            diagnostic.children.push_back(
                driverNote(diagnostic.location, "reported in this header of the driver's", Role::Detail));
        diagnostic.location = home;
    }

    ProgramIndex m_index;
    LogPlaces m_places;
    bool m_foreign;
    Diagnostics m_diagnostics;
    std::optional<std::size_t> m_parent; ///< the last error or warning, to which notes belong
    bool m_parentIsAstray = false;
    std::vector<std::string> m_trailers;
};

Diagnostics diagnoseLog(std::string_view log, const ProgramSource& program, bool failed, bool foreign,
                        const Compiler& compiler)
{
    const std::vector<LogEntry> entries = parseBuildLog(log);
    if (entries.empty() && !failed)
        return {};
    return explainDiagnostics(LogReader(entries, program, foreign).finish(failed), program, compiler);
}

} // namespace

Diagnostics diagnoseBuild(std::string_view log, const ProgramSource& program, bool failed, const Compiler& compiler)
{
    return diagnoseLog(log, program, failed, false, compiler);
}

Diagnostics diagnoseForeignLog(std::string_view log, const ProgramSource& program, const Compiler& compiler)
{
    return diagnoseLog(log, program, false, true, compiler);
}

bool refusesOption(const Diagnostic& diagnostic)
{
    return diagnostic.severity == Severity::Error && diagnostic.location.line == 0 &&
           matchAny({"Invalid build option*", "Invalid parameter to * build option*", "Unrecognized build option*",
                     "unknown argument*", "invalid *value '*' in '-*", "*understand command line argument*",
                     "*CL_INVALID_*_OPTIONS*"},
                    diagnostic.message);
}

} // namespace clyde
