#include "script/script_inputs.h"

#include "base/hash.h"
#include "plan/formula_source.h"
#include "system/parallel.h"

#include <set>

namespace clyde {

std::string versionOfContents(const Plan& plan, std::size_t buffer, const DeviceInfo& device)
{
    std::string version;
    std::set<std::size_t> seen{buffer};
    for (std::vector<std::size_t> waiting{buffer}; !waiting.empty();) {
        const std::size_t index = waiting.back();
        waiting.pop_back();
        const Array& contents = plan.buffers[index].contents;
        version +=
            fmt::format("{} {}", checksum(contents.stored.span()), fingerprint(BufferPlan{.contents = contents}));
        for (const Formula& formula : plan.buffers[index].formulas) {
            const FormulaKernel kernel = generateFormulaKernel(formula, index, plan, device);
            version += device.id + fingerprint(kernel.program);
            for (const FormulaKernel::Param& param : kernel.params)
                version += std::to_string(checksum(param.value));
            std::ranges::copy_if(kernel.inputs, std::back_inserter(waiting),
                                 [&seen](std::size_t input) { return seen.insert(input).second; });
        }
    }
    return hashHex(version);
}

Outcome<Array> startingContents(Session& session, const DeviceInfo& device, const Plan& plan, std::size_t buffer,
                                Timeout timeout)
{
    if (plan.buffers[buffer].formulas.empty())
        return plan.buffers[buffer].contents;
    ExecuteRequest request{.plan = {.program = plan.program, .scope = plan.scope, .buffers = plan.buffers},
                           .wantedData = std::vector<bool>(plan.buffers.size())};
    request.wantedData[buffer] = true;
    Array contents = *CLYDE_TRY(session.execute(device, std::move(request), timeout).answer).run.buffers[buffer].before;
    if (const Result<> fetched = contents.stored.fetch(); !fetched)
        return tl::unexpected(Refusal{Status::DriverError, fetched.error()});
    return contents;
}

} // namespace clyde
