#include "export/host_writer.h"

namespace clyde::host {

void declareWatches(Writer& writer)
{
    const std::vector<WatchedInput> inputs = findWatchedInputs(writer.plan);
    if (!inputs.empty())
        writer.body.heading("A check proves nothing if the kernel under test spoils what its reference reads.");
    for (const WatchedInput& input : inputs) {
        const auto declare = [&](std::size_t buffer) {
            const std::string& name = writer.plan.buffers[buffer].name;
            std::string variable = writer.names.variable(name + "_watch");
            writer.body.say({"Watch {0}({1}{2});", "{0} = Watch({1}{2})"}, variable, stringLiteral(name),
                            input.isSwapped ? writer.body.format({", /*last_pass*/ true", ", last_pass=True"}) : "");
            return variable;
        };
        writer.watches.push_back({input, declare(input.buffer), input.answer ? declare(*input.answer) : ""});
    }
}

void writeLooks(Writer& writer, std::size_t step, Look look, bool isInLoop)
{
    const auto writeLook = [&writer](const std::string& watch, const char* moment, std::size_t buffer) {
        writeDownload(writer, buffer);
        writer.body.say({"{}.{}({});", "{}.{}({})"}, watch, moment, writer.onHost[buffer]);
    };
    const char* moment = look == Look::Before ? "before" : "after";
    for (const HostWatch& watch : writer.watches) {
        const WatchedInput& input = watch.input;
        if (input.step == step && input.isSwapped == isInLoop) {
            writeLook(watch.variable, moment, input.buffer);
            if (input.answer)
                writeLook(watch.answerVariable, moment, *input.answer);
        }
        if (input.reader == step && look == Look::Before && !isInLoop && !input.isConstant)
            writeLook(watch.variable, "when_read", input.readBuffer);
    }
}

void writeSpoilage(Writer& writer, std::size_t check)
{
    for (const HostWatch& watch : writer.watches) {
        if (watch.input.check != check)
            continue;
        if (!watch.input.reader)
            writer.body.say({"{}.when_read({});", "{}.when_read({})"}, watch.variable,
                            writer.onHost[watch.input.readBuffer]);
        if (watch.input.answer)
            writer.body.open({"if (!{}.was_kept()) {{", "if not {}.was_kept():"}, watch.answerVariable);
        writer.body.say({"check.rely_on({});", "check.rely_on({})"}, watch.variable);
        if (watch.input.answer)
            writer.body.close();
    }
}

} // namespace clyde::host
