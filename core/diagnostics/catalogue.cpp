#include "diagnostics/catalogue.h"

#include <toml++/toml.h>

namespace clyde {
namespace {

using TomlView = toml::node_view<const toml::node>;

constexpr std::string_view catalogueFiles[] = {
#include "mistakes.inc"
};

template <typename Read>
void forEachItem(TomlView list, Read read)
{
    if (const toml::array* items = list.as_array())
        for (const toml::node& item : *items)
            read(TomlView(item));
}

std::string stringAt(TomlView value)
{
    return value.value_or(std::string());
}

Mistake readMistake(TomlView entry)
{
    Mistake mistake{.id = stringAt(entry["id"]),
                    .code = stringAt(entry["code"]),
                    .analysis = stringAt(entry["analysis"]),
                    .help = stringAt(entry["help"]),
                    .needs = stringAt(entry["needs"]),
                    .kernel = stringAt(entry["kernel"]),
                    .options = entry["options"].value_or("-cl-std=CL1.2"),
                    .log = stringAt(entry["log"]),
                    .isFixable = entry["fixable"].value_or(entry["fixes"].is_array()),
                    .withoutExtension = stringAt(entry["without_extension"])};
    forEachItem(entry["messages"], [&](TomlView message) { mistake.messages.push_back(stringAt(message)); });
    forEachItem(entry["undeclared"], [&](TomlView item) {
        const std::string pair = stringAt(item);
        const std::size_t arrow = pair.find(" -> ");
        mistake.undeclared.emplace(pair.substr(0, arrow), arrow == std::string::npos ? "" : pair.substr(arrow + 4));
    });
    forEachItem(entry["fixes"], [&](TomlView fix) {
        mistake.cures.push_back({stringAt(fix["code"]), stringAt(fix["with"]), stringAt(fix["title"])});
    });
    forEachItem(entry["accepted_by"], [&](TomlView driver) { mistake.acceptedBy.push_back(stringAt(driver)); });
    return mistake;
}

} // namespace

const std::vector<Mistake>& mistakeCatalogue()
{
    static const std::vector<Mistake> catalogue = [] {
        std::vector<Mistake> all;
        for (const std::string_view text : catalogueFiles) {
            const toml::table file = toml::parse(text);
            forEachItem(file["mistake"], [&](TomlView entry) { all.push_back(readMistake(entry)); });
        }
        return all;
    }();
    return catalogue;
}

} // namespace clyde
