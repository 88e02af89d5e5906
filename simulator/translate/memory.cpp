#include "../machine/current.h"
#include "translate.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace simulator {
namespace {

Align alignment_of(const GlobalVariable &variable) {
    return variable.getDataLayout().getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType());
}

bool is_used_in(const GlobalVariable &variable, const Function &function) {
    return any_of(variable.users(), [&](const User *user) {
        return isa<Instruction>(user) && cast<Instruction>(user)->getFunction() == &function;
    });
}

Value *window(IRBuilder<> &builder) { return read_current(builder, builder.getInt64Ty(), &current.shared); }

Value *in_window(IRBuilder<> &builder, Value *shared, Type *type) {
    Value *offset = builder.CreateZExt(builder.CreatePtrToInt(shared, builder.getInt32Ty()), builder.getInt64Ty());
    return builder.CreateIntToPtr(builder.CreateAdd(window(builder), offset), type);
}

void move_cast(AddrSpaceCastInst &cast) {
    IRBuilder<> builder(&cast);
    Value *from = cast.getPointerOperand(), *to;
    if (cast.getSrcAddressSpace() == shared_space)
        to = in_window(builder, from, cast.getType());
    else if (cast.getDestAddressSpace() == shared_space)
        to = builder.CreateIntToPtr(
            builder.CreateSub(builder.CreatePtrToInt(from, builder.getInt64Ty()), window(builder)), cast.getType());
    else
        return;
    cast.replaceAllUsesWith(
        builder.CreateSelect(builder.CreateIsNull(from), Constant::getNullValue(cast.getType()), to));
    cast.eraseFromParent();
}

// One core runs all of a block, so what only the block sees needs none of the host's slow instructions.
void move_atomic(Instruction &atomic, bool is_for_block) {
    StringRef scope = atomic.getContext().getSyncScopeName(*getAtomicSyncScopeID(&atomic)).value_or("");
    is_for_block |= isa<FenceInst>(atomic) && (scope.starts_with("workgroup") || scope.starts_with("wavefront"));
    setAtomicSyncScopeID(&atomic, is_for_block ? SyncScope::SingleThread : SyncScope::System);
    if (auto *change = dyn_cast<AtomicRMWInst>(&atomic); change && is_for_block)
        lowerAtomicRMWInst(change);
    else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&atomic); swap && is_for_block)
        lowerAtomicCmpXchgInst(swap);
}

} // namespace

SmallVector<Access, 2> accesses_of(Instruction &instruction) {
    auto size = [&](Type *type) {
        return ConstantInt::get(Type::getInt64Ty(type->getContext()),
                                instruction.getDataLayout().getTypeStoreSize(type));
    };
    auto operand = [&](int index) { return &instruction.getOperandUse(index); };
    if (isa<LoadInst>(instruction)) return {{operand(0), size(instruction.getType()), false}};
    if (isa<StoreInst>(instruction)) return {{operand(1), size(instruction.getOperand(0)->getType()), true}};
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
        return {{operand(0), size(instruction.getOperand(1)->getType()), true}};
    if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
        return {{operand(1), copy->getLength(), false}, {operand(0), copy->getLength(), true}};
    if (auto *fill = dyn_cast<MemSetInst>(&instruction)) return {{operand(0), fill->getLength(), true}};
    return {};
}

void place_shared_variables(Module &module, std::map<std::string, CodeObject::Segments> &kernels) {
    if (Function *mark = module.getFunction("llvm.donothing"))
        for (User *use : make_early_inc_range(mark->users())) cast<Instruction>(use)->eraseFromParent();
    auto place = [](GlobalVariable *variable, size_t offset) {
        return address(variable->getType(), reinterpret_cast<void *>(shared_margin + offset));
    };
    // AMD's compiler has given an address to all but the dynamic arrays that a kernel names itself.
    SmallVector<GlobalVariable *> dynamic;
    for (GlobalVariable &variable : module.globals()) {
        if (variable.getAddressSpace() != shared_space) continue;
        convertUsersOfConstantsToInstructions(&variable);
        if (auto range = variable.getAbsoluteSymbolRange())
            variable.replaceAllUsesWith(place(&variable, range->getLower().getZExtValue()));
        else
            dynamic.push_back(&variable);
    }
    for (auto &[name, segments] : kernels) {
        Function *kernel = module.getFunction(name);
        if (!kernel || kernel->isDeclaration()) continue;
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

void share_among_cores(Module &module) {
    for (Function &function : module) {
        for (Instruction *instruction : instructions_of(function)) {
            IRBuilder<> builder(instruction);
            bool is_for_block = false;
            for (Access access : accesses_of(*instruction)) {
                is_for_block = access.space() == shared_space || access.space() == private_space;
                Value *pointer = *access.pointer;
                if (access.space() == shared_space)
                    access.pointer->set(in_window(builder, pointer, pointer->getType()));
            }
            if (auto *cast = dyn_cast<AddrSpaceCastInst>(instruction))
                move_cast(*cast);
            else if (instruction->isAtomic())
                move_atomic(*instruction, is_for_block);
        }
    }
}

} // namespace simulator
