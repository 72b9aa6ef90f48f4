#include "remote/ssh_command.h"

#include "base/hash.h"
#include "base/text.h"

namespace clyde {
namespace {

constexpr int sshFailure = 255;

/// It goes as one line, and has no single quote or exclamation mark, so that any login shell hands it to sh as it is.
/// Each build has a name of its own, so several versions of Clyde can share a machine.
constexpr auto agentScript = R"sh(
d="${{XDG_CACHE_HOME:-$HOME/.cache}}/clyde/runners/{digest}"; r="$d/clyde-runner";
if test "$("$r" --digest 2>/dev/null </dev/null)" = {digest}; then touch "$d"; else
    mkdir -p "$d" && chmod 700 "$d" || exit;
    echo; echo "{wanted}$(uname -sm)";
    head -c {size} >"$r.$$" && chmod 700 "$r.$$" && test "$("$r.$$" --digest </dev/null)" = {digest} &&
        mv -f "$r.$$" "$r" || {{ rm -f "$r.$$"; exit 1; }};
    find "${{d%/*}}" -mindepth 1 -maxdepth 1 -mtime +30 -exec rm -r {{}} +;
fi;
exec "$r" --agent {patience})sh";

std::string adviceFor(const std::string& host, ProcessEnd end, std::string_view errorOutput)
{
    const auto mentions = [errorOutput](std::string_view text) { return errorOutput.find(text) != errorOutput.npos; };
    if (mentions("ssh could not be started"))
        return "Install OpenSSH's client (sudo apt install openssh-client).";
    if (end.wasSignalled || end.code == sshFailure)
        return fmt::format("Clyde uses your own ssh configuration, keys and agent. Make 'ssh {}' work in a terminal "
                           "first, and accept the machine's key there.",
                           host);
    if (mentions("libOpenCL.so"))
        return "That machine needs an OpenCL loader (ocl-icd-libopencl1 on Debian and Ubuntu) and a driver.";
    if (mentions("GLIBC_"))
        return "Its C library is older than the one that this Clyde was built with. Build Clyde on an older system.";
    return "Clyde keeps its runner in ~/.cache/clyde/runners there, which must be writable and allow programs to run.";
}

} // namespace

Result<> checkHost(std::string_view host)
{
    const auto isPlain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
               std::string_view("._-@:/%[]+").find(c) != std::string_view::npos;
    };
    const bool hidesOption = host.starts_with('-') || host.find("@-") != host.npos || host.find("/-") != host.npos;
    if (!host.empty() && host.size() <= 255 && !hidesOption && std::ranges::all_of(host, isPlain))
        return {};
    return fail("'{}' is not an ssh destination: give HOST, USER@HOST, ssh://USER@HOST:PORT or a name from "
                "~/.ssh/config, where any options belong",
                host);
}

std::chrono::seconds linkPatience()
{
    const char* setting = std::getenv("CLYDE_LINK_TIMEOUT");
    const long seconds = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
    return std::chrono::seconds(seconds > 0 ? std::clamp(seconds, 2L, 86'400L) : 30);
}

std::vector<std::string> sshArguments(const std::string& host, std::string_view runner)
{
    using namespace fmt::literals;
    const long patience = linkPatience().count();
    std::string script = fmt::format(agentScript, "digest"_a = hashHex(runner), "wanted"_a = runnerWanted,
                                     "size"_a = runner.size(), "patience"_a = patience);
    std::ranges::replace(script, '\n', ' ');
    // Whatever the user's configuration says, this connection opens no port and forwards nothing.
    // It may go through a shared connection, but never becomes one, since others would end with it.
    return {"ssh",
            "-Tax",
            "-oClearAllForwardings=yes",
            "-oControlMaster=no",
            "-oPermitLocalCommand=no",
            "-oRemoteCommand=none",
            fmt::format("-oConnectTimeout={}", std::max(patience, 30L)),
            "--",
            host,
            fmt::format("exec sh -c '{}'", script)};
}

Error explainFailedConnection(const std::string& host, ProcessEnd end, const std::string& errorOutput)
{
    std::string said(trimmed(errorOutput));
    std::erase(said, '\r');
    const std::size_t lastLine = said.rfind('\n') + 1;
    std::string reason = said.empty() ? "the connection closed" : said.substr(lastLine);
    if (reason.ends_with('.'))
        reason.pop_back();
    const bool isConnected = !end.wasSignalled && end.code != sshFailure && !said.starts_with("ssh could not");
    return {.message = fmt::format("{} {}: {}", isConnected ? "cannot start the runner on" : "cannot connect to", host,
                                   reason),
            .help = adviceFor(host, end, said) + (lastLine > 0 ? "\nssh wrote:\n" + said : "")};
}

} // namespace clyde
