#pragma once

#include "gui/views/buffer_view.h"
#include "gui/views/image_canvas.h"

#include <array>

class QLineEdit;
class QSpinBox;

namespace clyde {

/// A buffer as a heat map or a colour picture, with its input beside it if the user asks.
class ImageView : public BufferView {
    Q_OBJECT

public:
    ImageView();

    std::optional<ColumnRange> columns() const override;
    bool isBusy() const override;

protected:
    void present(bool isNew) override;
    std::uint64_t elementShownOf(std::uint64_t first) const override;

private:
    QSpinBox* addNumber(const QString& name);
    QLineEdit* addLimit(const QString& name);
    void addCanvas(std::size_t index);
    void listChannels(const Raster& raster);
    void updateControls(const Raster& raster);
    std::vector<Column> chosenChannels(const Raster& raster) const;
    void showScenes(const std::vector<ImageCanvas::Scene>& scenes);
    void describePixel(const ImageCanvas& canvas, std::optional<std::uint64_t> element);

    QComboBox* m_channel;
    QComboBox* m_map;
    QLineEdit* m_low;
    QLineEdit* m_high;
    QSpinBox* m_slice;
    QSpinBox* m_width;
    std::array<ImageCanvas*, 2> m_canvases{};
    std::uint64_t m_channelsAlongAxis = 0;
    bool m_mapChosen = false;
    bool m_widthChosen = false;
};

} // namespace clyde
