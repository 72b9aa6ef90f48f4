#pragma once

#include <QString>

#include <span>

namespace clyde {

class EditorArea;

/// A kernel to start from, which runs as it is on a drafted experiment.
struct KernelTemplate {
    const char* file; ///< in resources/templates; null for what New Kernel gives
    const char* icon;
    const char* title;
    const char* summary;
};

std::span<const KernelTemplate> kernelTemplates();
void startFromTemplate(EditorArea& editors, const KernelTemplate& chosen);

} // namespace clyde
