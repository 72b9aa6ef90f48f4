#include "experiment/reader.h"
#include "experiment/suggestion.h"

namespace clyde {
namespace {

constexpr std::uint64_t mostTrials = 100;

bool declares(const Experiment& experiment, const std::string& name)
{
    const auto isNamed = [&name](const auto& spec) { return spec.name.text == name; };
    return std::ranges::any_of(experiment.params, isNamed) || std::ranges::any_of(experiment.defines, isNamed);
}

std::vector<Define> readCase(const TableReader& reader, const Experiment& experiment)
{
    std::vector<Define> settings;
    for (const Value& value : reader.table().entries()) {
        const Word name = value.name();
        if (!reader.isFull() && !declares(experiment, name.text)) {
            auto known = namesOf(experiment.params, [](const ParamSpec& param) { return param.name.text; });
            for (const DefineSpec& define : experiment.defines)
                known.push_back(define.name.text);
            reader.report(unknownName("param or define", name.text, known, name.location).value());
        }
        settings.push_back(
            {name.text, value.kind == Value::Kind::Text ? value.text : reader.quantityOf(value).expression.text()});
    }
    if (settings.empty() && reader.table().kind == Value::Kind::Table)
        reader.report(reader.table().location, "a case sets params or defines, as in {{ n = 100 }}");
    return settings;
}

void readBudgets(const TableReader& reader, std::vector<BudgetSpec>& budgets)
{
    using Measure = BudgetSpec::Measure;
    static const std::vector<std::string> measures = alternativesOf(Table::Budget);
    const bool isPerGroup = reader.choice("per") == 1;
    const Word kernel = reader.word("kernel").value_or(Word());
    const std::size_t before = budgets.size();
    for (const Value& value : reader.table().entries()) {
        const Word key = value.name();
        const auto found = std::ranges::find(measures, key.text);
        if (found == measures.end())
            continue;
        budgets.push_back({Measure(found - measures.begin()), reader.quantityOf(value), isPerGroup, kernel});
        if (!isPerGroup && budgets.back().countsWarps())
            reader.report(key.location, "work-items share '{}': add per = \"work-group\"", key.text);
    }
    if (budgets.size() == before)
        reader.requireKey("global_reads", ", or another count instead");
}

std::optional<Word> readGoalPath(const TableReader& reader, std::string_view key)
{
    const std::optional<Word> path = reader.word(key);
    return path ? std::optional(besideFile(*path)) : std::nullopt;
}

} // namespace

GoalsSpec readGoals(const TableReader& reader, const Experiment& experiment)
{
    GoalsSpec goals{readGoalPath(reader, "source"), readGoalPath(reader, "solution")};
    for (const TableReader& entry : reader.tables("cases", "a case"))
        goals.cases.push_back(readCase(entry, experiment));
    if (const Value* seeds = reader.find("seeds", Value::Kind::Number)) {
        const Int128 count = seeds->number.toWhole().value_or(0);
        if (count < 1 || count > mostTrials)
            reader.report(seeds->location, "'seeds' is how many sets of random data to try: 1 to {}", mostTrials);
        else
            goals.seeds = static_cast<std::uint64_t>(count);
    }
    if (const std::uint64_t trials = (goals.cases.size() + 1) * goals.seeds; trials > mostTrials)
        reader.report(reader.table().location, "these cases and seeds make {} runs; the limit is {}", trials,
                      mostTrials);

    for (const TableReader& entry : reader.tables("budgets", "a budget"))
        readBudgets(entry, goals.budgets);
    goals.isClean = reader.flag("clean", !goals.budgets.empty());
    if (!goals.isClean && !goals.budgets.empty())
        reader.report(reader.table().find("clean")->location, "budgets are counted only for a kernel that is clean");
    return goals;
}

} // namespace clyde
