#include "cli/manual.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

/// Text that roff prints as it is.
std::string roffText(std::string_view text)
{
    std::string safe;
    for (const char c : text) {
        if ((c == '.' || c == '\'') && (safe.empty() || safe.back() == '\n'))
            safe += "\\&";
        safe += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : std::string(1, c);
    }
    return safe;
}

std::string roffOptions(const CommandDescription& command)
{
    std::string text;
    for (const OptionDescription& option : command.options) {
        const std::string names = roffText(fmt::format("{}", fmt::join(option.names, ", ")));
        const bool showsType = !option.isPositional() && !option.type.empty();
        text += fmt::format(".TP\n\\f{}{}\\fR{}\n{}\n", option.isPositional() ? 'I' : 'B', names,
                            showsType ? fmt::format(" \\fI{}\\fR", roffText(option.type)) : "", roffText(option.help));
    }
    return command.footer.empty() ? text : fmt::format("{}.PP\n.nf\n{}\n.fi\n", text, roffText(command.footer));
}

} // namespace

std::string manPageOf(const CommandDescription& program)
{
    std::string page = fmt::format(".TH CLYDE 1 \"\" \"Clyde " CLYDE_VERSION "\"\n.nh\n.ad l\n"
                                   ".SH NAME\nclyde \\- build, run, check and tune OpenCL kernels\n"
                                   ".SH SYNOPSIS\n.B clyde\n.IR COMMAND \" [\" OPTION ...]\n"
                                   ".SH DESCRIPTION\n{}\n{}.SH COMMANDS\n",
                                   roffText(program.summary), roffOptions(program));
    for (const CommandDescription& command : program.commands) {
        page += ".SS clyde " + roffText(command.name);
        for (const OptionDescription& option : command.options)
            page += option.isPositional() ? ' ' + roffText(option.names.front()) : "";
        page += fmt::format("\n{}.\n{}", roffText(command.summary), roffOptions(command));
    }
    return page + ".SH SEE ALSO\n.BR clyde\\-gui (1),\nand the pages in share/doc/clyde.\n";
}

} // namespace clyde
