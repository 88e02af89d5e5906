#include "../machine/faults.h"
#include "../machine/grid.h"
#include "translate.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace simulator {
namespace {

constexpr unsigned generic_space = 0, global_space = 1;

struct Access {
    Value *pointer, *bytes;
    bool is_write;
};

SmallVector<Access, 2> accesses_of(Instruction &instruction, IRBuilder<> &builder) {
    auto size = [&](Type *type) { return builder.getInt64(instruction.getDataLayout().getTypeStoreSize(type)); };
    if (isa<LoadInst, StoreInst>(instruction))
        return {{getLoadStorePointerOperand(&instruction), size(getLoadStoreType(&instruction)),
                 isa<StoreInst>(instruction)}};
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
        return {{instruction.getOperand(0), size(instruction.getOperand(1)->getType()), true}};
    if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
        return {{copy->getRawSource(), copy->getLength(), false}, {copy->getRawDest(), copy->getLength(), true}};
    if (auto *fill = dyn_cast<MemSetInst>(&instruction)) return {{fill->getRawDest(), fill->getLength(), true}};
    return {};
}

// This finds the innermost line that is the user's, and not one of an SDK's headers or of gpuport's.
const char *line_of(const Instruction &instruction) {
    static auto &lines = *new std::set<std::string>;
    for (const DILocation *at = instruction.getDebugLoc(); at; at = at->getInlinedAt()) {
        StringRef file = at->getFilename();
        auto has = [&](const char *mark) { return file.contains(mark); };
        if (at->getLine() && none_of(std::array{"/include/hip/", "/lib/clang/", "/include/c++/", "gpuport/"}, has))
            return lines.insert(file.str() + ":" + std::to_string(at->getLine())).first->c_str();
    }
    return nullptr;
}

void note_line(IRBuilder<> &builder, const char *line) {
    builder.CreateStore(address(builder.getPtrTy(), line), address(builder.getPtrTy(), &current.line));
}

// The last byte decides, since an allocation starts at a granule.
void add_check(Instruction &instruction, Access access, IRBuilder<> &builder) {
    Type *word = builder.getInt64Ty(), *count = builder.getInt16Ty();
    Value *first = builder.CreatePtrToInt(access.pointer, word), *bytes = builder.CreateZExt(access.bytes, word);
    Value *last = builder.CreateAdd(first, builder.CreateSub(bytes, builder.getInt64(1)));
    Value *index = builder.CreateLShr(builder.CreateAnd(last, (1ul << address_bits) - 1), granule_bits);
    Value *usable =
        builder.CreateLoad(count, builder.CreateGEP(count, address(builder.getPtrTy(), usable_bytes()), index));
    Value *is_refused =
        builder.CreateICmpUGE(builder.CreateAnd(last, (1 << granule_bits) - 1), builder.CreateZExt(usable, word));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_refused, &instruction, false));
    note_line(builder, line_of(instruction));
    bool is_generic = access.pointer->getType()->getPointerAddressSpace() == generic_space;
    add_call(builder, "simulator.refused",
             {first, bytes, builder.getInt1(access.is_write), builder.getInt1(is_generic)});
}

} // namespace

void check_accesses(Module &module) {
    for (Function &function : module) {
        for (Instruction *instruction : instructions_of(function)) {
            IRBuilder<> builder(instruction->getContext());
            auto *call = dyn_cast<CallInst>(instruction);
            // A trap, a misaligned atomic and a hang are reported at the last of these lines.
            bool may_stop = instruction->isAtomic() || instruction->isVolatile() ||
                            (call && (call->doesNotReturn() || call->getIntrinsicID() == Intrinsic::trap));
            if (const char *line = may_stop && !isa<FenceInst>(instruction) ? line_of(*instruction) : nullptr)
                builder.SetInsertPoint(instruction), note_line(builder, line);
            for (Access access : accesses_of(*instruction, builder)) {
                // The simulator's own variables have constant addresses, and the program's variables may be overrun.
                bool is_own = isa<ConstantExpr>(access.pointer) &&
                              cast<ConstantExpr>(access.pointer)->getOpcode() == Instruction::IntToPtr;
                if (!is_own &&
                    is_contained({generic_space, global_space}, access.pointer->getType()->getPointerAddressSpace()))
                    builder.SetInsertPoint(instruction), add_check(*instruction, access, builder);
            }
        }
    }
}

} // namespace simulator
