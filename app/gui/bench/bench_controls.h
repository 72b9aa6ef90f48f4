#pragma once

#include "bench/bench.h"
#include "gui/models/background_job.h"

#include <QVariant>
#include <QWidget>

#include <map>
#include <set>

class QComboBox;
class QLineEdit;
class QMenu;

namespace clyde {

class DeviceSelection;
class ExperimentContext;

/// What to compare, what to sweep, and for how long.
class BenchControls : public QWidget {
    Q_OBJECT

public:
    BenchControls(ExperimentContext& context, DeviceSelection& devices);

    /// All but the experiment and the chosen device.
    Result<BenchRequest> request() const;

signals:
    void submitted();

private:
    struct Sweep {
        QVariant name;
        QString values;
    };

    std::vector<std::string> variantNames() const;
    void fillComparisons(QMenu* menu);
    void readSweepNames();
    void listSweepNames(const std::string& path, const QStringList& names);
    void proposeSweep();

    ExperimentContext& m_context;
    DeviceSelection& m_devices;
    QComboBox* m_sweepName;
    QLineEdit* m_sweepValues;
    std::string m_listedPath;              ///< the experiment whose names are listed
    std::map<std::string, Sweep> m_sweeps; ///< by experiment
    std::set<std::string> m_variantsLeftOut;
    std::set<std::string> m_otherDevices;
    bool m_isThorough = false;
    BackgroundJob m_reading;
};

} // namespace clyde
