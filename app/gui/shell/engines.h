#pragma once

#include "engine/engine.h"

#include <array>

namespace clyde {

/// The engines that the window's features share. Each is there so that its work never waits for the others'.
class Engines : public QObject {
    Q_OBJECT

public:
    Engines()
    {
        for (Engine* engine : all())
            connect(engine, &Engine::changed, this, &Engines::changed);
    }

    std::array<Engine*, 4> all() { return {&device, &side, &analysis, &lookup}; }

    Engine device;   ///< Run and the other commands that use the device, in turn, so that none disturbs a timing
    Engine side;     ///< builds for the panels and dialogs, and a lesson's goals
    Engine analysis; ///< clang's check of the text as it is typed
    Engine lookup;   ///< completion and other questions, which must be quicker than such a check

signals:
    void changed();
};

} // namespace clyde
