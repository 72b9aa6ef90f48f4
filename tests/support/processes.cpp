#include "support/processes.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

namespace clyde::test {
namespace {

struct ProcessStatus {
    int id = 0;
    std::string program; ///< in parentheses
    char state = 'Z';
    int parent = 0;
};

ProcessStatus statusIn(const std::filesystem::path& folder)
{
    ProcessStatus status;
    std::ifstream(folder / "stat") >> status.id >> status.program >> status.state >> status.parent;
    return status;
}

} // namespace

std::vector<int> childrenNamed(int parent, std::string_view program)
{
    std::vector<int> children;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const ProcessStatus status = statusIn(entry.path());
        if (status.parent == parent && status.state != 'Z' && status.program == '(' + std::string(program) + ')')
            children.push_back(status.id);
    }
    return children;
}

bool isRunning(int process)
{
    // The first thread may have ended while the others are still on their way out.
    std::error_code gone;
    const std::filesystem::directory_iterator threads(fmt::format("/proc/{}/task", process), gone);
    return statusIn(fmt::format("/proc/{}", process)).state != 'Z' || std::distance(threads, {}) > 1;
}

} // namespace clyde::test
