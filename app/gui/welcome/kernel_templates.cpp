#include "gui/welcome/kernel_templates.h"

#include "gui/editor/editor_area.h"

#include <QResource>

namespace clyde {

std::span<const KernelTemplate> kernelTemplates()
{
    static constexpr KernelTemplate all[] = {{nullptr, "plot", "Array", "One work-item for each element"},
                                             {"picture.cl", "image", "Picture", "Paint pixels over a 2D range"},
                                             {"stencil.cl", "table", "Stencil", "Combine a cell with its neighbours"},
                                             {"reduction.cl", "histogram", "Reduction", "Local memory and barriers"},
                                             {"image.cl", "theme", "Image filter", "Read and write image objects"}};
    return all;
}

void startFromTemplate(EditorArea& editors, const KernelTemplate& chosen)
{
    Document* kernel = editors.newKernel();
    if (chosen.file)
        kernel->setDraft(QResource(QString(":/templates/") + chosen.file).uncompressedData().toStdString());
}

} // namespace clyde
