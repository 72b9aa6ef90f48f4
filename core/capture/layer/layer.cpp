// The functions by which the ICD loader puts this library between a program and its drivers.

#include "capture/layer/objects.h"

#include <cstring>

extern "C" {

cl_int clGetLayerInfo(cl_layer_info name, std::size_t room, void* value, std::size_t* size)
{
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value != nullptr && room < sizeof version))
        return CL_INVALID_VALUE;
    if (value != nullptr)
        std::memcpy(value, &version, sizeof version);
    if (size != nullptr)
        *size = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* ownEntries,
                   const cl_icd_dispatch** ownTable)
{
    using namespace clyde;
    const char* folder = std::getenv(recording::spoolVariable);
    if (folder == nullptr)
        return CL_INVALID_OPERATION;
    const recording::Spool spool(folder);
    const Result<CaptureFilter> filter = spool.readFilter();
    const auto ledger = spool.mapLedger();
    // A process may hold two loaders. The second goes without, since there is one table of next functions.
    static std::atomic_flag isInUse;
    if (!filter || !ledger || isInUse.test_and_set())
        return CL_INVALID_OPERATION;

    *ownEntries = std::min<cl_uint>(entries, sizeof(cl_icd_dispatch) / sizeof(void*));
    std::memcpy(&layer::next, target, *ownEntries * sizeof(void*));
    static cl_icd_dispatch table = layer::next;
    layer::watchObjects(table);
    layer::watchPrograms(table);
    layer::watchLaunches(table, spool, *filter, *ledger);
    ++(*ledger)->processes;
    *ownTable = &table;
    return CL_SUCCESS;
}

/// Version 1.0.1 of cl_loader_layers has these two. Loaders that follow it may refuse a layer without them.
cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch* target, cl_uint* ownEntries,
                                 const cl_icd_dispatch** ownTable, const cl_ulong* /*properties*/)
{
    return clInitLayer(entries, target, ownEntries, ownTable);
}

/// Each launch is on disk before its call returns, so nothing is left to do.
cl_int clDeinitLayer()
{
    return CL_SUCCESS;
}
}
