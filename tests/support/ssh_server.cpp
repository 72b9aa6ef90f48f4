#include "support/ssh_server.h"

#include "support/drivers.h"
#include "support/test.h"

#include <QDir>
#include <QDirIterator>
#include <QStandardPaths>

#include <netinet/in.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

namespace clyde::test {
namespace {

constexpr auto daemonConfiguration = R"(ListenAddress 127.0.0.1:{port}
HostKey {folder}/host-key
AuthorizedKeysFile {folder}/user-key.pub
AuthenticationMethods publickey
StrictModes no
UsePAM no
PermitUserRC no
PidFile none
ForceCommand exec sh {folder}/login
SetEnv HOME={folder}/home TMPDIR={folder}/tmp OCL_ICD_VENDORS={drivers} "POCL_CACHE_DIR={poclCache}"
)";

/// The forwarding would end any connection that acted on it, since the server has that port.
constexpr auto clientConfiguration = R"(Host {stranger}
    UserKnownHostsFile /dev/null
Host *
    HostName 127.0.0.1
    Port {port}
    IdentityFile {folder}/user-key
    IdentitiesOnly yes
    IdentityAgent none
    UserKnownHostsFile {folder}/known-hosts
    GlobalKnownHostsFile /dev/null
    StrictHostKeyChecking yes
    BatchMode yes
    KexAlgorithms curve25519-sha256
    LocalForward 127.0.0.1:{port} 127.0.0.1:{port}
    ExitOnForwardFailure yes
    RequestTTY force
)";

int freeLoopbackPort()
{
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(probe, reinterpret_cast<sockaddr*>(&address), size) != 0 ||
        getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size) != 0)
        qFatal("no loopback port is free");
    close(probe);
    return ntohs(address.sin_port);
}

} // namespace

SshServer::SshServer()
{
    using namespace fmt::literals;
    const std::string folder = m_folder.path();
    for (const char* key : {"host-key", "user-key"})
        if (QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", m_folder.path(key).c_str()}) != 0)
            qFatal("ssh-keygen failed; is openssh-client installed?");
    for (const char* name : {"home", "tmp"})
        std::filesystem::create_directory(m_folder.path(name));
    if (geteuid() == 0)
        std::filesystem::create_directories("/run/sshd"); // as its service does

    const int port = freeLoopbackPort();
    m_folder.write("known-hosts", fmt::format("[127.0.0.1]:{} {}", port, m_folder.read("host-key.pub")));
    m_folder.write("ssh_config", fmt::format(clientConfiguration, "stranger"_a = hostWithUnknownKey, "port"_a = port,
                                             "folder"_a = folder));
    m_folder.write("sshd_config", fmt::format(daemonConfiguration, "port"_a = port, "folder"_a = folder,
                                              "drivers"_a = driverRegistry({"pocl"}).toStdString(),
                                              "poclCache"_a = qgetenv("POCL_CACHE_DIR").toStdString()));
    m_folder.write("clients", "");
    setLoginScript("");
    const std::string client =
        m_folder.write("bin/ssh", fmt::format("#!/bin/sh\necho $$ >>{0}/clients\nexec {1} -F {0}/ssh_config \"$@\"\n",
                                              folder, QStandardPaths::findExecutable("ssh").toStdString()));
    std::filesystem::permissions(client, std::filesystem::perms::owner_all);
    qputenv("PATH", m_folder.path("bin").c_str() + (':' + m_oldPath));

    m_daemon.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });
    m_daemon.setProcessChannelMode(QProcess::MergedChannels);
    m_daemon.start("/usr/sbin/sshd", {"-D", "-e", "-f", m_folder.path("sshd_config").c_str()});
    for (QByteArray log; !log.contains("Server listening"); log += m_daemon.readAll())
        if (!m_daemon.waitForReadyRead(60'000))
            qFatal("sshd did not start; is openssh-server installed? %s", log.constData());
}

SshServer::~SshServer()
{
    m_daemon.terminate();
    m_daemon.waitForFinished();
    qputenv("PATH", m_oldPath);
}

void SshServer::setLoginScript(std::string_view commands) const
{
    m_folder.write("login", fmt::format("{}\neval \"$SSH_ORIGINAL_COMMAND\"\n", commands));
}

int SshServer::connections() const
{
    return static_cast<int>(std::ranges::count(m_folder.read("clients"), '\n'));
}

std::vector<std::string> SshServer::runnerFiles() const
{
    std::vector<std::string> files;
    for (QDirIterator found(m_folder.path("home/.cache/clyde/runners").c_str(), QDir::Files,
                            QDirIterator::Subdirectories);
         found.hasNext();)
        files.push_back(found.next().toStdString());
    return files;
}

std::vector<int> SshServer::processes() const
{
    std::vector<int> ids;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        std::error_code ignored;
        if (std::filesystem::read_symlink(entry.path() / "exe", ignored).string().starts_with(m_folder.path("home")))
            ids.push_back(std::stoi(entry.path().filename()));
    }
    return ids;
}

bool SshServer::isClean() const
{
    return processes().empty() && std::filesystem::is_empty(m_folder.path("tmp"));
}

int SshServer::client() const
{
    return QString::fromStdString(m_folder.read("clients")).trimmed().section('\n', -1).toInt();
}

} // namespace clyde::test
