#pragma once

#include "diagnostics/build_log.h"
#include "diagnostics/program_index.h"

#include <map>
#include <span>
#include <string>

namespace clyde {

/// Turns the places in one log into places in the user's files.
class LogPlaces {
public:
    /// `foreign` means that the log is from another machine, whose headers may be missing here.
    LogPlaces(std::span<const LogEntry> entries, ProgramIndex& index, bool foreign);

    /// With the column in characters, and the length of the token there, if the file is at hand.
    /// `entry` is the one whose quoted line `place` refers to, if any.
    SourceLocation resolve(const SourceLocation& place, const LogEntry* entry = nullptr);
    /// Whether `place` is in text that the user wrote, as opposed to the driver's headers or command line.
    bool isUsers(const SourceLocation& place);

private:
    struct NamedFile {
        enum class Kind { Main, Header, Drivers, Nowhere } kind;
        std::string path;
    };

    /// The lines of a file from one #line to the next.
    struct Renumbering {
        std::string path;
        std::string name; ///< that the lines take; "" if they keep the file's
        int firstNumber;
        int firstLine;
        int endLine;
    };

    void findRenumberings(const IndexedFile& file, bool numbersAreFollowed);
    std::optional<SourceLocation> undoRenumbering(const SourceLocation& place);
    const NamedFile& identify(const std::string& name);
    NamedFile classify(const std::string& name) const;
    const SourceFile* findHeader(const std::string& name) const;
    SourceLocation lineInMain(int line) const;

    ProgramIndex& m_index;
    bool m_foreign;
    std::optional<std::string> m_mainName;
    std::vector<int> m_firstLines; ///< of each source, in the joined text
    std::map<std::string, NamedFile> m_names;
    std::vector<Renumbering> m_renumberings;
};

} // namespace clyde
