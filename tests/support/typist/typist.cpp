// Preloaded into the real clyde-gui. Once the editor has been painted it types a space, and once that has been painted
// too it prints the steady clock's time in nanoseconds.

#include <QApplication>
#include <QKeyEvent>
#include <QTimer>
#include <Qsci/qsciscintillabase.h>

#include <chrono>
#include <cstdio>
#include <utility>

namespace {

class Typist : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        auto* editor = event->type() == QEvent::Paint ? qobject_cast<QsciScintillaBase*>(watched->parent()) : nullptr;
        if (editor && watched == editor->viewport()) {
            if (editor->SendScintilla(QsciScintillaBase::SCI_GETMODIFY))
                QTimer::singleShot(0, this, [this] { report(); });
            else if (!std::exchange(m_hasTyped, true))
                QApplication::postEvent(editor->window()->focusWidget(),
                                        new QKeyEvent(QEvent::KeyPress, Qt::Key_Space, {}, " "));
        }
        return false;
    }

private:
    void report()
    {
        qApp->removeEventFilter(this);
        std::printf("%lld\n", static_cast<long long>(std::chrono::steady_clock::now().time_since_epoch().count()));
        std::fflush(stdout);
    }

    bool m_hasTyped = false;
};

void installTypist()
{
    qunsetenv("LD_PRELOAD");
    qApp->installEventFilter(new Typist(qApp));
}

} // namespace

Q_COREAPP_STARTUP_FUNCTION(installTypist)
