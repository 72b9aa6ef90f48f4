#include "experiment/reader.h"

#include "base/text.h"
#include "experiment/suggestion.h"
#include "source/c_tokens.h"

#include <algorithm>

namespace clyde {

TableReader::TableReader(const Value& table, std::optional<Table> kind, std::string what, Diagnostics& mistakes)
    : m_table(table), m_kind(kind), m_what(std::move(what)), m_mistakes(mistakes)
{
    m_isSuspect = table.kind != Value::Kind::Table;
    if (m_isSuspect)
        report(table.location, "{} must be a table, not {}", m_what, table.kindName());
    if (kind)
        reportUnknownKeys();
}

void TableReader::report(Error error) const
{
    if (!isFull())
        m_mistakes.push_back(toDiagnostic(std::move(error)));
}

void TableReader::reportUnknownKeys() const
{
    for (const Value& entry : m_table.entries()) {
        if (isFull() || findKey(*m_kind, entry.key))
            continue;
        const Word key = entry.name();
        const std::vector<std::string> keys = keysOf(*m_kind);
        Error error = unknownName("key", key.text, keys, key.location).value();
        error.help = fmt::format("The keys of {} are: {}.", m_what, fmt::join(keys, ", "));

        report(std::move(error));
        if (const auto nearest = nearestName(key.text, keys); nearest) {
            m_mistakes.back().fixes.push_back({fmt::format("Use '{}'", *nearest), {{key.location, *nearest}}});
            m_isSuspect = true;
        }
    }
}

void TableReader::requireKey(std::string_view key, std::string_view remark) const
{
    if (m_table.find(key) == nullptr && !m_isSuspect)
        report(m_table.location, "{} needs '{}', as in {} = {}{}", m_what, key, key, findKey(*m_kind, key)->example,
               remark);
}

std::optional<std::pair<std::size_t, const Value*>> TableReader::alternative() const
{
    const std::vector<std::string> keys = alternativesOf(*m_kind);
    std::optional<std::pair<std::size_t, const Value*>> chosen;
    for (const Value& entry : m_table.entries()) {
        const auto found = std::ranges::find(keys, entry.key);
        if (found != keys.end() && findKey(*m_kind, entry.key)->example == "true" && !flag(entry.key, false))
            continue;
        if (found != keys.end() && chosen)
            report(entry.name().location, "{} cannot have both '{}' and '{}'", m_what, chosen->second->key, entry.key);
        else if (found != keys.end())
            chosen = {found - keys.begin(), &entry};
    }
    return chosen;
}

const Value* TableReader::find(std::string_view key, Value::Kind kind) const
{
    const Value* value = m_table.find(key);
    if (value == nullptr || value->kind == kind)
        return value;
    report(value->location, "'{}' must be {}, not {}", key, Value{kind}.kindName(), value->kindName());
    return nullptr;
}

std::span<const Value> TableReader::entries(std::string_view key) const
{
    const Value* table = find(key, Value::Kind::Table);
    return table != nullptr ? table->entries() : std::span<const Value>();
}

std::vector<TableReader> TableReader::tables(std::string_view key, const std::string& what) const
{
    std::vector<TableReader> readers;
    const Value* list = m_table.find(key);
    if (list != nullptr && list->kind != Value::Kind::List)
        report(list->location, "'{}' is a list: begin each entry with [[{}]], in double brackets", key, key);
    else if (list != nullptr)
        for (const Value& item : list->items())
            readers.push_back(nested(item, findKey(*m_kind, key)->inner, what));
    return readers;
}

bool TableReader::flag(std::string_view key, bool otherwise) const
{
    const Value* value = find(key, Value::Kind::Boolean);
    return value != nullptr ? value->number != Number(0) : otherwise;
}

std::optional<Word> TableReader::word(std::string_view key) const
{
    const Value* value = find(key, Value::Kind::Text);
    return value != nullptr ? std::optional(Word{value->text, value->location}) : std::nullopt;
}

std::size_t TableReader::choice(std::string_view key) const
{
    const std::vector<std::string>& choices = findKey(*m_kind, key)->choices;
    const std::optional<Word> given = word(key);
    if (!given)
        return 0;
    if (const auto found = std::ranges::find(choices, given->text); found != choices.end())
        return found - choices.begin();
    report(unknownName(key, given->text, choices, given->location).value());
    return 0;
}

std::optional<Quantity> TableReader::quantity(std::string_view key) const
{
    const Value* value = m_table.find(key);
    return value != nullptr ? std::optional(quantityOf(*value)) : std::nullopt;
}

Quantity TableReader::quantityOf(const Value& value) const
{
    Result<Quantity> quantity = toQuantity(value);
    if (!quantity)
        report(quantity.error());
    return std::move(quantity).value_or(Quantity());
}

std::span<const Value> TableReader::items(std::string_view key) const
{
    const Value* value = m_table.find(key);
    if (value == nullptr)
        return {};
    return value->kind == Value::Kind::List ? value->items() : std::span(value, 1);
}

std::vector<Word> TableReader::words(std::string_view key) const
{
    std::vector<Word> words;
    for (const Value& item : items(key)) {
        if (item.kind != Value::Kind::Text)
            report(item.location, "'{}' lists strings, not {}", key, item.kindName());
        words.push_back({item.text, item.location});
    }
    return words;
}

std::vector<Quantity> TableReader::quantities(std::string_view key) const
{
    std::vector<Quantity> quantities;
    for (const Value& item : items(key))
        quantities.push_back(quantityOf(item));
    return quantities;
}

void TableReader::requireIdentifier(const Word& name) const
{
    if (!isIdentifier(name.text))
        report(name.location, "'{}' cannot be a name: use letters, digits and '_', with no digit first", name.text);
}

} // namespace clyde
