#pragma once

#include <QStackedWidget>

#include <string>

class QPlainTextEdit;

namespace clyde {

class EmptyState;

/// The compiler's log, as the driver gave it.
class BuildLogPanel : public QStackedWidget {
    Q_OBJECT

public:
    explicit BuildLogPanel(QWidget* parent = nullptr);

    /// An empty log says that the compiler had nothing to say.
    void setLog(std::string log);
    const std::string& log() const { return m_log; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void present();

    std::string m_log;
    bool m_isPresented = true;
    EmptyState* m_empty;
    QPlainTextEdit* m_view = nullptr;
};

} // namespace clyde
