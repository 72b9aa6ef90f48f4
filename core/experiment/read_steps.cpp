#include "experiment/reader.h"

namespace clyde {
namespace {

std::vector<Quantity> readSizes(const TableReader& reader, std::string_view key)
{
    std::vector<Quantity> sizes = reader.quantities(key);
    if (const Value* value = reader.table().find(key); value && (sizes.empty() || sizes.size() > 3))
        reader.report(value->location, "'{}' takes one to three sizes, not {}", key, sizes.size());
    return sizes;
}

void readLaunch(const TableReader& reader, StepSpec& step)
{
    reader.requireKey("kernel");
    reader.requireKey("global");
    step.kernel = reader.word("kernel").value_or(Word());
    if (step.kernel.text.empty() && step.kernel.location.line > 0)
        reader.report(step.kernel.location, "the kernel's name is empty");
    step.global = readSizes(reader, "global");
    step.local = readSizes(reader, "local");
    step.offset = readSizes(reader, "offset");
    step.arguments.location = step.kernel.location;
    if (const Value* arguments = reader.table().find("args"))
        step.arguments = *arguments;
    if (step.arguments.kind != Value::Kind::Table && step.arguments.kind != Value::Kind::List)
        reader.report(step.arguments.location, "'args' must be a table by parameter name, or a list by position");
}

void readGroup(const TableReader& reader, StepSpec& step)
{
    for (const char* key : {"kernel", "global", "local", "offset", "args"})
        if (const Value* value = reader.table().find(key))
            reader.report(value->location, "a group of steps has no '{}': put it in one of its steps", key);
    step.steps = readSteps(reader);
    if (step.steps.empty())
        reader.report(step.location, "this group has no steps");
}

void readLoop(const TableReader& reader, StepSpec& step)
{
    step.repeat = reader.quantity("repeat");
    step.counter = reader.word("counter");
    step.until = reader.word("until");
    if (step.counter)
        reader.requireIdentifier(*step.counter);
    if (step.until && !step.repeat)
        reader.report(step.until->location, "'until' needs 'repeat', the most passes to run, as in repeat = 1000");
    else if (step.counter && !step.repeat)
        reader.report(step.counter->location, "'counter' needs 'repeat', the passes to count");
}

StepSpec readStep(const TableReader& reader)
{
    StepSpec step{reader.table().location};
    if (reader.table().find("steps") != nullptr)
        readGroup(reader, step);
    else
        readLaunch(reader, step);
    readLoop(reader, step);
    step.timed = reader.flag("timed", true);
    step.swap = reader.words("swap");
    if (const Value* swap = reader.table().find("swap");
        swap && (step.swap.size() != 2 || step.swap[0].text == step.swap[1].text))
        reader.report(swap->location, R"('swap' takes two different names, as in swap = ["a", "b"])");
    return step;
}

CheckSpec readCheck(const TableReader& reader)
{
    using Kind = CheckSpec::Kind;
    reader.requireKey("buffer");
    CheckSpec check{reader.table().location};
    check.buffer = reader.word("buffer").value_or(Word());
    check.field = reader.word("field").value_or(Word());
    if (const auto chosen = reader.alternative()) {
        check.kind = static_cast<Kind>(chosen->first);
        check.expected = *chosen->second;
        if (check.kind == Kind::Sum)
            reader.quantity("sum");
        else if (check.kind != Kind::Script)
            reader.find(check.expected.key, check.kind == Kind::Values ? Value::Kind::List : Value::Kind::Text);
    } else {
        reader.requireKey("values", ", or 'file', 'formula', 'equals', 'sum', 'script' or 'holds' instead");
    }
    check.absolute = reader.quantity("abs");
    check.relative = reader.quantity("rel");
    check.ulps = reader.quantity("ulp");
    check.mayChange = reader.words("may_change");
    for (const char* key : {"field", "abs", "rel", "ulp", "may_change"})
        if (const Value* value = reader.table().find(key); value && check.kind == Kind::Holds)
            reader.report(value->location, "'holds' takes no '{}': say all in its formula", key);
    return check;
}

} // namespace

std::vector<StepSpec> readSteps(const TableReader& owner)
{
    std::vector<StepSpec> steps;
    for (const TableReader& reader : owner.tables("steps", "a step"))
        steps.push_back(readStep(reader));
    return steps;
}

std::vector<CheckSpec> readChecks(const TableReader& top)
{
    std::vector<CheckSpec> checks;
    for (const TableReader& reader : top.tables("checks", "a check"))
        checks.push_back(readCheck(reader));
    return checks;
}

} // namespace clyde
