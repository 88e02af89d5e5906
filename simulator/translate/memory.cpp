#include "../machine/grid.h"
#include "translate.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace simulator {
namespace {

constexpr unsigned shared_space = 3;

Align alignment_of(const GlobalVariable &variable) {
    return variable.getDataLayout().getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType());
}

bool is_used_in(const GlobalVariable &variable, const Function &function) {
    return any_of(variable.users(), [&](const User *user) {
        return isa<Instruction>(user) && cast<Instruction>(user)->getFunction() == &function;
    });
}

// The address of an atomic access, and the type that it holds.
std::pair<Value *, Type *> atomic_place(Instruction &access) {
    if (!access.isAtomic() || isa<FenceInst>(access)) return {};
    if (isa<LoadInst, StoreInst>(access)) return {getLoadStorePointerOperand(&access), getLoadStoreType(&access)};
    return {access.getOperand(0), access.getOperand(1)->getType()};
}

} // namespace

void place_shared_variables(Module &module, std::map<std::string, CodeObject::Segments> &kernels) {
    if (Function *mark = module.getFunction("llvm.donothing"))
        for (User *use : make_early_inc_range(mark->users())) cast<Instruction>(use)->eraseFromParent();
    auto place = [](GlobalVariable *variable, size_t offset) {
        return address(variable->getType(), &shared_memory()[offset]);
    };
    // AMD's compiler has given an address to all but the dynamic arrays that a kernel names itself.
    SmallVector<GlobalVariable *> dynamic;
    for (GlobalVariable &variable : module.globals()) {
        if (variable.getAddressSpace() != shared_space) continue;
        if (auto range = variable.getAbsoluteSymbolRange())
            variable.replaceAllUsesWith(place(&variable, range->getLower().getZExtValue()));
        else
            convertUsersOfConstantsToInstructions(dynamic.emplace_back(&variable));
    }
    for (auto &[name, segments] : kernels) {
        Function *kernel = module.getFunction(name);
        if (!kernel) continue;
        uint32_t &end = segments.shared_bytes, laid_out = 0;
        kernel->getFnAttribute("amdgpu-lds-size").getValueAsString().split(',').first.getAsInteger(10, laid_out);
        end = std::max(end, laid_out);
        for (GlobalVariable *array : dynamic)
            if (is_used_in(*array, *kernel)) end = alignTo(end, alignment_of(*array));
        for (Instruction &instruction : instructions(kernel))
            for (GlobalVariable *array : dynamic) instruction.replaceUsesOfWith(array, place(array, end));
    }
    for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
        if (variable.getAddressSpace() != shared_space) continue;
        variable.replaceAllUsesWith(place(&variable, 0)), variable.eraseFromParent();
    }
}

void check_atomics(Module &module) {
    for (Function &function : module) {
        for (Instruction *access : instructions_of(function)) {
            auto [pointer, type] = atomic_place(*access);
            if (!pointer) continue;
            IRBuilder<> builder(access);
            Value *number = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
            Value *rest = builder.CreateAnd(number, module.getDataLayout().getTypeStoreSize(type) - 1);
            builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(rest), access, false));
            add_call(builder, "simulator.misaligned");
        }
    }
}

} // namespace simulator
