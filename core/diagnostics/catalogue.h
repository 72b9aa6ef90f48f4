#pragma once

#include <map>
#include <string>
#include <vector>

namespace clyde {

/// One entry of resources/mistakes. Its README describes the fields.
struct Mistake {
    struct Cure {
        std::string code;
        std::string with;
        std::string title;
    };

    std::string id;
    std::vector<std::string> messages;
    std::map<std::string, std::string, std::less<>> undeclared; ///< each name, and what OpenCL calls it
    std::string code;
    std::string analysis;
    std::string help;
    std::string needs; ///< the extension or feature whose presence on the device the help goes on to tell
    std::vector<Cure> cures;

    std::string kernel;                  ///< makes the mistake on the line that ends in "// <--"
    std::string options;                 ///< with which that kernel is built
    std::string log;                     ///< what another compiler says of that kernel, where ours cannot show it
    bool isFixable = false;              ///< that kernel gets a fix
    std::vector<std::string> acceptedBy; ///< drivers whose build finds nothing wrong with it
    std::string withoutExtension;        ///< that kernel is faulty only on a device that lacks this
};

/// The most particular first. It is parsed on the first call, and a broken entry throws.
const std::vector<Mistake>& mistakeCatalogue();

} // namespace clyde
