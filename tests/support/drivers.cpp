#include "support/drivers.h"

#include "support/paths.h"

#include <fmt/format.h>

#include <map>

namespace clyde::test {

QString driverRegistry(const QStringList& drivers)
{
    static const std::map<QString, std::string> libraries{{"pocl", "libpocl.so.2"},
                                                          {"rusticl", "libRusticlOpenCL.so.1"},
                                                          {"simulator", buildPath("bin/libclyde-simulator.so")}};
    static std::map<QStringList, ScratchFolder> registries;
    const ScratchFolder& registry = registries[drivers];
    for (qsizetype index = 0; index < drivers.size(); ++index) {
        const auto known = libraries.find(drivers[index]);
        registry.write(fmt::format("{}.icd", index),
                       known != libraries.end() ? known->second : drivers[index].toStdString());
    }
    return QString::fromStdString(registry.path());
}

} // namespace clyde::test
