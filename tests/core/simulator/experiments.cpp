#include "core/simulator/experiments.h"

#include "support/drivers.h"

namespace clyde::test {

Experiments::Experiments()
{
    qputenv("OCL_ICD_VENDORS", driverRegistry({"pocl"}).toLocal8Bit());
}

Request Experiments::write(std::string_view source, std::string_view experiment, std::string device) const
{
    m_folder.write("k.cl", source);
    return {.files = {m_folder.write("k.toml", "sources = ['k.cl']\n" + std::string(experiment))},
            .device = std::move(device),
            .timeout = std::chrono::minutes(5)};
}

std::string describe(const Diagnostics& diagnostics)
{
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics)
        text += fmt::format("{} {}: {} | {}\n",
                            diagnostic.severity == Severity::Error     ? "error"
                            : diagnostic.severity == Severity::Warning ? "warning"
                                                                       : "note",
                            diagnostic.location.line, diagnostic.message, diagnostic.help);
    return text;
}

} // namespace clyde::test
