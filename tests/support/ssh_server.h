#pragma once

#include "support/paths.h"

#include <QProcess>

#include <vector>

namespace clyde::test {

/// A real sshd on loopback, for the present user, with keys and folders of its own. While it lives, the `ssh` on PATH
/// reads only its configuration, in which every host name leads to this server. Its machine has PoCL.
class SshServer {
public:
    /// Names that the configuration knows.
    static constexpr const char* host = "gpu-box";
    static constexpr const char* hostWithUnknownKey = "stranger";

    SshServer();
    ~SshServer();

    /// Shell commands to run before the client's, as a login script would.
    void setLoginScript(std::string_view commands) const;
    int connections() const;
    /// The runners that were put there.
    std::vector<std::string> runnerFiles() const;
    /// Those that run now, agents included.
    std::vector<int> processes() const;
    /// Whether none runs, and no scratch file is left.
    bool isClean() const;
    /// The client of the newest connection.
    int client() const;

private:
    ScratchFolder m_folder;
    QByteArray m_oldPath = qgetenv("PATH");
    QProcess m_daemon;
};

} // namespace clyde::test
