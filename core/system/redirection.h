#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace clyde {

/// While this lives, loaded libraries whose path holds `libraries` call `replacement` in place of an imported function.
class Redirection {
public:
    /// Throws if none of them imports it.
    Redirection(std::string_view libraries, const char* function, void* replacement);
    ~Redirection();
    Redirection(const Redirection&) = delete;
    Redirection& operator=(const Redirection&) = delete;

    /// The function that is replaced.
    void* original() const { return m_original; }

private:
    std::vector<std::pair<void**, void*>> m_entries; ///< of global offset tables, with what each held
    void* m_original = nullptr;
};

} // namespace clyde
