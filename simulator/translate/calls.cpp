#include "../machine/current.h"
#include "translate.h"

#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace simulator {
namespace {

constexpr unsigned buffer_bytes = 512;

Value *call_model(IRBuilder<> &builder, const Model &model, ArrayRef<Value *> arguments, Type *result, Value *buffer) {
    const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
    size_t offset = 0;
    for (Value *argument : arguments) {
        if (argument->getType()->isIntegerTy()) argument = builder.CreateZExt(argument, builder.getInt64Ty());
        builder.CreateAlignedStore(argument, builder.CreateConstGEP1_64(builder.getInt8Ty(), buffer, offset), Align(8));
        offset += slot_size(layout.getTypeStoreSize(argument->getType()));
    }
    PointerType *pointer = builder.getPtrTy();
    if (model.meets) {
        builder.CreateStore(address(pointer, &model), lane_field(builder, offsetof(Lane, model)));
        if (model.operation) builder.CreateStore(buffer, lane_field(builder, offsetof(Lane, operands)));
        pass_on(builder);
    }
    auto *type = FunctionType::get(builder.getVoidTy(), pointer, false);
    if (model.call) builder.CreateCall(type, address(pointer, reinterpret_cast<void *>(model.call)), buffer);
    return result->isVoidTy() ? nullptr : builder.CreateAlignedLoad(result, buffer, Align(8));
}

// What the host has no way to run, by name. Empty for all else.
std::string obstacle_in(Instruction &instruction) {
    auto is_short_pointer = [](Type *type) {
        return type->isPtrOrPtrVectorTy() &&
               is_contained({shared_space, private_space}, type->getPointerAddressSpace());
    };
    if (isa<LoadInst, StoreInst>(instruction) && is_short_pointer(getLoadStoreType(&instruction)))
        return "a pointer of 32 bits in memory";
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || call->isIndirectCall()) return "";
    if (auto *assembly = dyn_cast<InlineAsm>(call->getCalledOperand()))
        return "the assembly `" + assembly->getAsmString().str() + "`";
    const Function *callee = dyn_cast<Function>(call->getCalledOperand());
    bool is_foreign = callee && (callee->isTargetIntrinsic() || callee->getName().starts_with("llvm.read_register") ||
                                 (callee->isDeclaration() && !callee->isIntrinsic()));
    return is_foreign ? callee->getName().str() : "";
}

} // namespace

const Model *model_of(const Value *callee) {
    auto *function = dyn_cast<Function>(callee);
    if (!function || !function->isDeclaration()) return nullptr;
    auto found = models.find(std::string_view(function->getName()));
    if (found == models.end() && function->getIntrinsicID())
        found = models.find(std::string_view(Intrinsic::getBaseName(function->getIntrinsicID())));
    return found == models.end() ? nullptr : &found->second;
}

Value *add_call(IRBuilder<> &builder, const char *model, ArrayRef<Value *> arguments, Type *result) {
    auto types = to_vector(map_range(arguments, [](Value *argument) { return argument->getType(); }));
    auto *type = FunctionType::get(result ?: builder.getVoidTy(), types, false);
    return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(model, type), arguments);
}

void call_models(Module &module) {
    for (Function &function : module) {
        if (function.isDeclaration()) continue;
        IRBuilder<> builder(&function.front().front());
        Value *buffer = builder.CreateAlloca(ArrayType::get(builder.getInt64Ty(), buffer_bytes / 8));
        for (Instruction *old : instructions_of(function)) {
            auto *call = dyn_cast<CallInst>(old);
            builder.SetInsertPoint(old);
            Value *result = nullptr;
            if (const Model *model = call ? model_of(call->getCalledOperand()) : nullptr) {
                result = call_model(builder, *model, SmallVector<Value *>(call->args()), old->getType(), buffer);
            } else if (std::string obstacle = obstacle_in(*old); !obstacle.empty()) {
                Value *name = builder.CreateGlobalString(obstacle);
                result = call_model(builder, models.at("simulator.unmodelled"), name, old->getType(), buffer);
            } else {
                continue;
            }
            if (result) old->replaceAllUsesWith(result);
            old->eraseFromParent();
        }
    }
}

} // namespace simulator
