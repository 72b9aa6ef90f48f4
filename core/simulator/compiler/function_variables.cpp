#include "simulator/compiler/function_variables.h"

#include "simulator/compiler/access_shapes.h"
#include "simulator/machine/requests.h"

namespace clyde::sim {
namespace {

bool fitsInRegisters(const llvm::AllocaInst& variable)
{
    llvm::Type* type = variable.getAllocatedType();
    return !type->isAggregateType() && llvm::all_of(variable.users(), [&](const llvm::User* user) {
        if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(user))
            return load->getType() == type && !load->isAtomic();
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        return store != nullptr && store->getValueOperand() != &variable && !store->isAtomic() &&
               store->getValueOperand()->getType() == type;
    });
}

} // namespace

FunctionVariables::FunctionVariables(Emitter& emit, ValueMap& values, const llvm::Function& function)
    : m_emit(emit), m_values(values), m_dominators(const_cast<llvm::Function&>(function))
{
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
            if (fitsInRegisters(*variable))
                m_inRegisters[variable];
        } else if (const auto* declaration = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction)) {
            m_declarations[declaration->getAddress()] = declaration;
        } else if (const auto found = m_inRegisters.find(llvm::getLoadStorePointerOperand(&instruction));
                   found != m_inRegisters.end()) {
            RegisterVariable& variable = found->second;
            if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction); store == nullptr)
                variable.mayBeReadUnset |= !isSurelySet(variable, instruction);
            else if (variable.firstWholeStore == nullptr && writtenLanes(*store) == Site::allLanes &&
                     variableComponentOf(*store) == nullptr)
                variable.firstWholeStore = store;
        }
    }
}

bool FunctionVariables::isSurelySet(const RegisterVariable& variable, const llvm::Instruction& load) const
{
    return variable.firstWholeStore != nullptr && m_dominators.dominates(variable.firstWholeStore, &load);
}

std::string FunctionVariables::nameOf(const llvm::Value& variable) const
{
    const llvm::DbgDeclareInst* declaration = m_declarations.lookup(&variable);
    return declaration != nullptr           ? declaration->getVariable()->getName().str()
           : variable.getName() == "retval" ? "the function's result"
                                            : "";
}

llvm::Constant* FunctionVariables::allocate(const llvm::Value& variable, llvm::Type* type, llvm::Align alignment)
{
    Allocation allocation{.name = nameOf(variable), .size = m_emit.layout().getTypeAllocSize(type)};
    if (const llvm::DbgDeclareInst* declaration = m_declarations.lookup(&variable)) {
        describeAllocation(allocation, declaration->getVariable()->getType());
        m_emit.place = placeOf(*declaration);
    }
    return m_emit.addVariable(std::move(allocation), alignment);
}

llvm::Value* FunctionVariables::create(const llvm::AllocaInst& variable)
{
    if (!variable.isStaticAlloca() || variable.isArrayAllocation())
        return m_emit.refuse("it has no memory that is allocated while a kernel runs", variable.getType());
    llvm::Type* type = translatedType(variable.getAllocatedType());
    const llvm::DbgDeclareInst* declaration = m_declarations.lookup(&variable);
    llvm::Value* translated = nullptr;
    if (const auto found = m_inRegisters.find(&variable); found != m_inRegisters.end()) {
        translated = m_slots.emplace_back(m_emit.CreateAlloca(type));
        if (declaration != nullptr && m_emit.kernel().instrumentation == Instrumentation::Steps)
            found->second.mirror = allocate(variable, type, variable.getAlign());
    } else {
        translated = m_inMemory.emplace_back(allocate(variable, type, variable.getAlign()));
    }
    // A jump can pass over a declaration, and a parameter gets its value before its own.
    if (declaration == nullptr || llvm::any_of(variable.users(), [&](const llvm::User* user) {
            return !m_dominators.dominates(declaration, llvm::cast<llvm::Instruction>(user));
        }))
        unset(variable, translated);
    return translated;
}

llvm::Value* FunctionVariables::copyParameter(const llvm::Argument& parameter, llvm::Value* original)
{
    llvm::Type* type = parameter.getParamByValType();
    llvm::Constant* copy = m_inMemory.emplace_back(allocate(parameter, type, parameter.getParamAlign().valueOrOne()));
    m_emit.request({addressOfFunction(request::declare)}, copy);
    Site& site = m_emit.addSite();
    site.size = std::uint32_t(m_emit.layout().getTypeAllocSize(type));
    m_emit.copy(site, copy, original, m_emit.getInt64(site.size));
    return copy;
}

void FunctionVariables::unset(const llvm::AllocaInst& variable, llvm::Value* translated)
{
    const auto found = m_inRegisters.find(&variable);
    llvm::Type* type = translatedType(variable.getAllocatedType());
    if (found == m_inRegisters.end())
        m_emit.request({addressOfFunction(request::declare)}, translated);
    else if (found->second.mayBeReadUnset)
        m_emit.CreateStore(m_emit.followsValues() ? static_cast<llvm::Value*>(m_emit.mark(Marker::Unwritten, type, {}))
                                                  : llvm::Constant::getNullValue(type),
                           translated);
}

llvm::Value* FunctionVariables::declare(const llvm::DbgDeclareInst& declaration)
{
    const llvm::Value* storage = declaration.getAddress();
    if (storage == nullptr)
        return nullptr;
    const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(storage);
    // With this expression, the variable is not in that memory but where it points.
    if (variable != nullptr && declaration.getExpression()->startsWithDeref())
        return nullptr;
    if (variable != nullptr && !declaration.getVariable()->isParameter())
        unset(*variable, m_values[variable]);
    return isInRegisters(storage) ? m_inRegisters[storage].mirror : m_values[storage];
}

llvm::Value* FunctionVariables::read(const llvm::LoadInst& load)
{
    const llvm::Value* variable = load.getPointerOperand();
    llvm::Value* value = m_emit.CreateLoad(translatedType(load.getType()), m_values[variable]);
    if (!m_emit.followsValues() || isSurelySet(m_inRegisters[variable], load))
        return value;

    const std::string name = nameOf(*variable).empty() ? "a temporary" : nameOf(*variable);
    const auto addOrigin = [&](bool isInPart) {
        return m_emit.addOrigin(
            {Fault::Kind::Uninitialised, describeUnsetRead(name, isInPart), unsetVariableAdvice, name});
    };
    // The whole comes last and so has the greater origin, which is the one that is reported.
    std::vector<Origin> origins(laneCountOf(value), laneCountOf(value) > 1 ? addOrigin(true) : definedOrigin);
    origins.front() = addOrigin(false);
    const std::uint32_t used = origins.size() > 1 ? usedLanes(load) : Site::allLanes;
    llvm::SmallVector<llvm::Value*, 16> lanes;
    for (std::size_t lane = 0; lane < origins.size(); ++lane)
        lanes.push_back(m_emit.getInt16((used >> lane & 1) != 0 ? origins[lane] : unwrittenOrigin));
    return m_emit.mark(Marker::Read, value->getType(), {value, m_emit.fromLanes(lanes)});
}

void FunctionVariables::write(const llvm::StoreInst& store)
{
    llvm::Value* value = m_values[store.getValueOperand()];
    m_emit.CreateStore(value, m_values[store.getPointerOperand()]);
    // Nothing reads a mirror, so its store has no effects, and a pointer does not escape through it.
    if (llvm::Value* mirror = m_inRegisters[store.getPointerOperand()].mirror)
        m_emit.request({addressOfFunction(request::store), m_emit.addSite(value->getType()).number}, mirror, value);
}

void FunctionVariables::expireAll()
{
    for (llvm::Constant* variable : m_inMemory)
        if (m_emit.followsValues())
            m_emit.request({addressOfFunction(request::expire)}, variable);
}

} // namespace clyde::sim
