#include "plan/experiment_help.h"

#include "experiment/arithmetic.h"
#include "experiment/document.h"
#include "plan/image_formats.h"
#include "toml/caret.h"

namespace clyde {
namespace {

using ExperimentWords = std::vector<ExperimentWord>;

bool holdsListOfTables(const Key& key)
{
    return key.holdsMany && key.example.starts_with('[');
}

/// Where a path of keys leads.
struct KeyTrail {
    const Key* key = nullptr;                ///< the last known one
    std::optional<Table> table = Table::Top; ///< whose keys come next; none where the user's own names do
};

KeyTrail followKeys(const std::vector<std::string>& names)
{
    KeyTrail trail;
    for (const std::string& name : names) {
        if (!trail.table) {
            trail.table = trail.key ? trail.key->inner : std::nullopt;
            continue;
        }
        trail.key = findKey(*trail.table, name);
        const bool takesNames = !trail.key || (trail.key->holdsMany && !holdsListOfTables(*trail.key));
        trail.table = takesNames ? std::nullopt : trail.key->inner;
    }
    return trail;
}

std::string assignmentOf(const Key& key)
{
    const std::string_view start = key.example.substr(0, 1);
    return key.name + (start == "\"" ? " = \"$0\"" : start == "[" ? " = [$0]" : start == "{" ? " = { $0 }" : " = ");
}

ExperimentWords wordsOfTable(Table table, bool isHeader)
{
    ExperimentWords words;
    for (const Key& key : allKeys())
        if (key.isIn(table) && (!isHeader || key.inner || key.example.starts_with('{')))
            words.push_back({key.name, key.plainMeaning(), isHeader ? "" : assignmentOf(key)});
    return words;
}

/// The names that the experiment and its program declare.
class Vocabulary {
public:
    /// Without the line of `offset` if that is all that stops the text from being read.
    Vocabulary(std::string_view text, std::size_t offset, const std::vector<KernelInfo>& kernels)
        : m_document(ExperimentDocument::open({}, std::string(text))), m_kernels(kernels)
    {
        const std::size_t start = text.substr(0, offset).rfind('\n') + 1;
        if (!m_document)
            m_document = ExperimentDocument::open({}, std::string(text).erase(start, text.find('\n', offset) - start));
    }

    ExperimentWords keysAt(const TomlCaret& caret, const Key& owner)
    {
        if (owner.name == "args" && caret.keys.back() == "args") {
            addParameters(caret.strings.contains("kernel") ? caret.strings.at("kernel") : "");
        } else if (owner.name == "args") {
            for (const Table table : {Table::MemoryArgument, Table::LocalArgument, Table::SamplerArgument})
                std::ranges::move(wordsOfTable(table, false), std::back_inserter(m_words));
        } else if (owner.name == "sliders" || owner.isIn(Table::Tune) || owner.name == "cases" ||
                   caret.keys.size() > 1) {
            addDeclared("params", "param");
            addDeclared("defines", "define");
        }
        return m_words;
    }

    ExperimentWords valuesAt(const TomlCaret& caret, const Key& key)
    {
        const std::string& name = caret.keys.back();
        if (!key.choices.empty())
            add(key.choices);
        else if (key.name == "kernel")
            add(namesOf(m_kernels, &KernelInfo::name), "kernel");
        else if (key.name == "type")
            addTypes();
        else if (key.name == "order" || key.name == "channel")
            add(key.name == "order" ? namesOf(channelOrders(), &ChannelOrder::name)
                                    : namesOf(channelTypes(), &ChannelType::name));
        else if (key.name == "args" && (name == "address" || name == "filter"))
            add(namesOf(name == "address" ? addressingModes() : filterModes(), &NamedConstant::name));
        else if (isAmong(key.name, {"buffer", "equals", "swap", "may_change"}))
            addMemory();
        else if (key.example == "true" || key.example == "false")
            return caret.isInString ? ExperimentWords() : ExperimentWords{{"true"}, {"false"}};
        else if (caret.isInString && key.names == Key::Names::Nothing && key.name != "counter")
            addOperands(caret, isAmong(key.name, {"formula", "holds", "until"}));
        for (ExperimentWord& word : m_words)
            word.text = caret.isInString ? word.text : tomlString(word.word);
        return m_words;
    }

private:
    void add(const std::vector<std::string>& names, const std::string& detail = {})
    {
        for (const std::string& name : names)
            m_words.push_back({name, detail});
    }

    void addDeclared(const char* table, const char* detail)
    {
        add(m_document ? m_document->keysOf({table}) : std::vector<std::string>(), detail);
    }

    void addMemory()
    {
        addDeclared("buffers", "buffer");
        addDeclared("images", "image");
    }

    void addParameters(const std::string& kernel)
    {
        if (const auto found = std::ranges::find(m_kernels, kernel, &KernelInfo::name); found != m_kernels.end())
            for (const ParameterInfo& parameter : found->parameters)
                m_words.push_back(
                    {parameter.name, parameter.type + (parameter.isPointer() ? "*" : ""), parameter.name + " = "});
    }

    void addTypes()
    {
        for (const int width : {1, 2, 3, 4, 8, 16})
            for (int scalar = int(Scalar::Char); scalar <= int(Scalar::Double); ++scalar)
                m_words.push_back({vectorType(Scalar(scalar), width).name});
    }

    void addOperands(const TomlCaret& caret, bool isFormula)
    {
        addDeclared("params", "param");
        addDeclared("defines", "define");
        addMemory();
        if (std::ranges::count(caret.keys, "steps") > 0) {
            add({"iteration"}, "counter");
            if (caret.strings.contains("counter"))
                add({caret.strings.at("counter")}, "counter");
        }
        std::vector<std::string> calls{"len", "shape"};
        if (!isFormula)
            std::ranges::move(namesOf(functions(), &Operation::name), std::back_inserter(calls));
        for (const std::string& name : calls)
            m_words.push_back({name, "function", name + "($0)"});
    }

    Result<ExperimentDocument> m_document;
    const std::vector<KernelInfo>& m_kernels;
    ExperimentWords m_words;
};

} // namespace

ExperimentWords wordsForExperiment(std::string_view text, std::size_t offset, const std::vector<KernelInfo>& kernels)
{
    using Role = TomlCaret::Role;
    const TomlCaret caret = tomlCaretAt(text, offset);
    const KeyTrail trail = followKeys(caret.keys);
    if (caret.role != Role::Comment && caret.role != Role::Value && trail.table)
        return wordsOfTable(*trail.table, caret.role == Role::Header);
    if (!trail.key)
        return {};
    Vocabulary vocabulary(text, offset, kernels);
    return caret.role == Role::Value ? vocabulary.valuesAt(caret, *trail.key) : vocabulary.keysAt(caret, *trail.key);
}

const Key* keyWrittenAt(std::string_view text, std::size_t offset, std::string_view word)
{
    const TomlCaret caret = tomlCaretAt(text, offset);
    const std::optional<Table> table = followKeys(caret.keys).table;
    const bool isKey = caret.role == TomlCaret::Role::Key || caret.role == TomlCaret::Role::Header;
    return isKey && table ? findKey(*table, word) : nullptr;
}

} // namespace clyde
