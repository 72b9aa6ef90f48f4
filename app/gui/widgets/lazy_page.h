#pragma once

#include <QBoxLayout>
#include <QWidget>

namespace clyde {

/// Makes its panel when it is first shown or asked for, so that starting the window does not pay for it.
template <typename Panel>
class LazyPage : public QWidget {
public:
    explicit LazyPage(std::function<Panel*()> make) : m_make(std::move(make)) {}

    Panel& panel()
    {
        if (m_panel == nullptr) {
            auto* layout = new QVBoxLayout(this);
            layout->setContentsMargins({});
            layout->addWidget(m_panel = m_make());
            m_panel->show();
        }
        return *m_panel;
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { panel(); }

private:
    std::function<Panel*()> m_make;
    Panel* m_panel = nullptr;
};

} // namespace clyde
