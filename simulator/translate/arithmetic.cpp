#include "translate.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace simulator {
namespace {

using Builder = IRBuilder<>;

Value *saturated(Builder &builder, Value *number, bool is_signed, Type *result) {
    auto id = is_signed ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
    return builder.CreateIntrinsic(id, {result, number->getType()}, {number});
}

// The hardware saturates conversions to 32 bits. The compiler cuts narrower ones from those, and joins two for 64.
Value *to_integer(Builder &builder, Value *number, bool is_signed, Type *result) {
    Type *word = builder.getInt32Ty(), *type = number->getType();
    unsigned bits = result->getIntegerBitWidth();
    if (bits <= 32 || type->isHalfTy()) {
        Type *native = type->isHalfTy() && bits <= 16 ? builder.getInt16Ty() : word;
        return builder.CreateIntCast(saturated(builder, number, is_signed || bits < 16, native), result, is_signed);
    }
    if (type->isBFloatTy()) number = builder.CreateFPExt(number, type = builder.getFloatTy());
    bool splits_sign = is_signed && type->isFloatTy();
    Value *whole = builder.CreateUnaryIntrinsic(Intrinsic::trunc, number);
    if (splits_sign) whole = builder.CreateUnaryIntrinsic(Intrinsic::fabs, whole);
    Value *high =
        builder.CreateUnaryIntrinsic(Intrinsic::floor, builder.CreateFMul(whole, ConstantFP::get(type, 0x1p-32)));
    Value *low = builder.CreateFMA(high, ConstantFP::get(type, -0x1p32), whole);
    high = builder.CreateZExt(saturated(builder, high, is_signed && !splits_sign, word), result);
    Value *joined =
        builder.CreateOr(builder.CreateShl(high, 32), builder.CreateZExt(saturated(builder, low, false, word), result));
    if (!splits_sign) return joined;
    return builder.CreateSelect(builder.CreateIsNeg(builder.CreateBitCast(number, word)), builder.CreateNeg(joined),
                                joined);
}

// The host would round twice for a half.
Value *fused(Builder &builder, Value *left, Value *right, Value *addend) {
    if (!left->getType()->isHalfTy()) return builder.CreateFMA(left, right, addend);
    auto wide = [&](Value *half) { return builder.CreateFPExt(half, builder.getDoubleTy()); };
    return builder.CreateFPTrunc(builder.CreateFMA(wide(left), wide(right), wide(addend)), left->getType());
}

// AMD's compiler fuses a product into a sum of the same block even if the product has other uses.
Value *contracted(Builder &builder, Instruction &sum) {
    auto product = [&](int side) {
        auto *found = dyn_cast<BinaryOperator>(sum.getOperand(side));
        bool is_free = found && found->getOpcode() == Instruction::FMul && found->hasAllowContract();
        return is_free && found->getParent() == sum.getParent() ? found : nullptr;
    };
    if (!sum.hasAllowContract() || sum.getType()->isBFloatTy() || (!product(0) && !product(1))) return nullptr;
    int side = !product(0) || (product(1) && product(1)->getNumUses() < product(0)->getNumUses());
    Value *left = product(side)->getOperand(0), *addend = sum.getOperand(1 - side);
    if (sum.getOpcode() == Instruction::FSub) (side ? left : addend) = builder.CreateFNeg(side ? left : addend);
    return fused(builder, left, product(side)->getOperand(1), addend);
}

// A GPU has no fault for a division. The result of one by zero means nothing there either.
void guard_division(Builder &builder, Instruction &division) {
    Value *divisor = division.getOperand(1);
    auto *type = cast<IntegerType>(division.getType());
    Value *faults = builder.CreateIsNull(divisor);
    if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
        Value *is_least =
            builder.CreateICmpEQ(division.getOperand(0), builder.getInt(APInt::getSignedMinValue(type->getBitWidth())));
        faults = builder.CreateOr(
            faults, builder.CreateAnd(is_least, builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type))));
    }
    division.setOperand(1, builder.CreateSelect(faults, ConstantInt::get(type, 1), divisor));
}

Value *as_on_amd(Builder &builder, Instruction &old) {
    auto operand = [&](int index) { return old.getOperand(index); };
    unsigned bits = old.getType()->getScalarSizeInBits(), opcode = old.getOpcode();
    if (old.getType()->isVectorTy()) return nullptr;
    if (old.isShift() && bits >= 16 && isPowerOf2_32(bits)) old.setOperand(1, builder.CreateAnd(operand(1), bits - 1));
    if (old.isIntDivRem()) guard_division(builder, old);
    if (opcode == Instruction::FPToSI || opcode == Instruction::FPToUI)
        return to_integer(builder, operand(0), opcode == Instruction::FPToSI, old.getType());
    if (opcode == Instruction::FAdd || opcode == Instruction::FSub) return contracted(builder, old);
    switch (auto *call = dyn_cast<IntrinsicInst>(&old); call ? call->getIntrinsicID() : 0) {
    case Intrinsic::fma:
    case Intrinsic::fmuladd: return fused(builder, operand(0), operand(1), operand(2));
    case Intrinsic::minnum: return builder.CreateMinimumNum(operand(0), operand(1));
    case Intrinsic::maxnum: return builder.CreateMaximumNum(operand(0), operand(1));
    default: return nullptr;
    }
}

// Under -fgpu-flush-denormals-to-zero, arithmetic on floats reads and writes zero for a subnormal.
void flush_subnormals(Instruction &instruction) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    auto id = call ? call->getIntrinsicID() : 0;
    if (!isa<BinaryOperator, FCmpInst>(instruction) && id != Intrinsic::fma && id != Intrinsic::canonicalize) return;
    Builder builder(&instruction);
    auto flush = [&](Use &use) {
        if (!use->getType()->isFloatTy()) return;
        Value *zero = builder.CreateFMul(use, ConstantFP::get(use->getType(), 0));
        use.set(builder.CreateSelect(builder.createIsFPClass(use, fcSubnormal), zero, use));
    };
    for (Use &use : instruction.operands()) flush(use);
    if (!instruction.getType()->isFloatTy()) return;
    builder.SetInsertPoint(instruction.getNextNode());
    auto *result = cast<Instruction>(builder.CreateFreeze(PoisonValue::get(instruction.getType())));
    instruction.replaceAllUsesWith(result);
    builder.SetInsertPoint(result), result->setOperand(0, &instruction), flush(result->getOperandUse(0));
}

} // namespace

void compute_as_amd(Module &module) {
    for (Function &function : module) {
        for (Instruction *old : instructions_of(function)) {
            Builder builder(old);
            if (Value *replacement = as_on_amd(builder, *old))
                old->replaceAllUsesWith(replacement), old->eraseFromParent();
        }
        bool flushes = function.getDenormalMode(APFloat::IEEEsingle()).Output == DenormalMode::PreserveSign;
        for (Instruction *instruction : instructions_of(function)) {
            // The host's compiler must take no liberty of its own.
            if (isa<FPMathOperator>(instruction)) instruction->copyFastMathFlags(FastMathFlags());
            instruction->dropPoisonGeneratingAnnotations();
            if (flushes) flush_subnormals(*instruction);
        }
    }
}

} // namespace simulator
