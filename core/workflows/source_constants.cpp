#include "workflows/source_constants.h"

#include "base/hash.h"
#include "device/simulator_device.h"
#include "plan/source_names.h"
#include "workflows/device_macros.h"
#include "workflows/language_client.h"

#include <QCache>

#include <mutex>

namespace clyde {
namespace {

/// For the simulator, the plan has the macros of the device that it stands for.
Outcome<ClangProgram> asTheDeviceReadsIt(Session& session, const BuiltProgram& program, Timeout timeout)
{
    ClangProgram text = *toClangProgram(program.plan, program.device);
    std::vector<std::string> options = program.plan.simulatorOptions;
    if (!isSimulator(program.device))
        options = CLYDE_TRY(findDeviceMacros(session, program.device, program.plan.source, timeout));
    for (const std::string& option : options) {
        if (!option.starts_with(macroOption))
            continue;
        const std::string macro = option.substr(macroOption.size());
        text.arguments.push_back(macro.starts_with('!') ? "-U" + macro.substr(1) : "-D" + macro);
    }
    return text;
}

} // namespace

Outcome<Scope> findSourceConstants(Session& session, const Experiment& experiment, const BuiltProgram& program,
                                   Timeout timeout)
{
    static std::mutex mutex;
    static QCache<QByteArray, Scope> known(256);

    const NameSet wanted = namesWantedFromSource(experiment, program.plan.source);
    if (wanted.empty() || program.plan.source.sources.empty())
        return Scope();
    const auto key =
        QByteArray::fromStdString(hashHex(fmt::format("{} {} {} {}", fmt::join(wanted, ","), program.device.id,
                                                      program.device.driverVersion, fingerprint(program.plan))));
    if (const std::scoped_lock lock(mutex); const Scope* constants = known.object(key))
        return *constants;

    ClangProgram text = CLYDE_TRY(asTheDeviceReadsIt(session, program, timeout));
    const std::vector<std::string> names(wanted.begin(), wanted.end());
    const auto values = askClang(session, ConstantsRequest{std::move(text), names});
    if (!values)
        return tl::unexpected(
            Refusal{session.control().stopRequested ? Status::Stopped : Status::Invalid, values.error()});
    Scope constants;
    for (std::size_t i = 0; i < names.size(); ++i)
        if (const std::optional<Number>& value = (*values)[i])
            constants[names[i]] = *value;
    const std::scoped_lock lock(mutex);
    known.insert(key, new Scope(constants));
    return constants;
}

} // namespace clyde
