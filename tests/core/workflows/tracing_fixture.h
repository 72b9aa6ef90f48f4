#pragma once

#include "support/drivers.h"
#include "support/paths.h"
#include "workflows/trace.h"

namespace clyde::test {

/// Traces experiments with PoCL as the device.
class TracingFixture {
public:
    TracingFixture() { qputenv("OCL_ICD_VENDORS", driverRegistry({"pocl"}).toUtf8()); }

    void useFile(std::string_view name) { request = {.files = {sourcePath("tests/data/trace/" + std::string(name))}}; }

    void useText(std::string_view source, std::string_view experiment)
    {
        m_folder.write("k.cl", source);
        request = {.files = {m_folder.write("k.toml", "format = 1\nsources = [\"k.cl\"]\n" + std::string(experiment))}};
    }

    TraceReport item(const Id3& id, const std::string& step = {}, std::uint64_t iteration = 0)
    {
        return answered(traceItem(session, request, {id, {}, step, iteration}));
    }

    TraceReport element(const std::string& buffer, std::uint64_t index, std::optional<std::uint64_t> launches = {})
    {
        return answered(traceElement(session, request, {buffer, index, {}, launches}));
    }

    /// Follows one of the reads behind an answer.
    TraceReport follow(const TraceReport& from, std::size_t read = 0)
    {
        return answered(traceRead(session, request, from.trace, from.provenance->reads.at(read)));
    }

    /// Each diagnostic of at least this severity, a line each.
    static std::string messagesOf(const TraceReport& traced, Severity least = Severity::Note)
    {
        std::string text;
        for (const Diagnostic& diagnostic : traced.report.diagnostics)
            text += diagnostic.severity <= least ? diagnostic.message + '\n' : "";
        return text;
    }

    Session session;
    Request request;

private:
    static TraceReport answered(TraceReport traced)
    {
        if (traced.report.status != Status::Ok)
            qFatal("no trace: %s", messagesOf(traced).c_str());
        return traced;
    }

    ScratchFolder m_folder;
};

} // namespace clyde::test
