#include "program.h"

#include "../machine/faults.h"
#include "../stop.h"
#include "code_object.h"
#include "translate.h"

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Linker/Linker.h>

using namespace llvm;

namespace simulator {
namespace {

const std::string entry_suffix = ".entry";

void check(LLVMErrorRef error) {
    if (error) stop(unmodelled_status, std::string("LLVM failed: ") + LLVMGetErrorMessage(error));
}

bool is_kernel(const Function &function) { return function.getCallingConv() == CallingConv::AMDGPU_KERNEL; }

std::unique_ptr<Module> link(const CodeObject &code, LLVMContext &context) {
    std::unique_ptr<Module> all;
    for (std::string_view bitcode : code.modules) {
        auto module = parseBitcodeFile({bitcode, "device code"}, context);
        check(wrap(module.takeError()));
        for (Function &function : **module)
            if (models.contains(std::string_view(function.getName())) && !function.isIntrinsic()) function.deleteBody();
        if (all && Linker::linkModules(*all, std::move(*module))) unmodelled("device code that doesn't link");
        if (!all) all = std::move(*module);
    }
    if (!is_checked) StripDebugInfo(*all);
    for (Function &function : *all)
        if (!function.isDeclaration() && !is_kernel(function))
            function.setVisibility(Function::DefaultVisibility), function.setLinkage(Function::InternalLinkage),
                function.setComdat(nullptr);
    return all;
}

// What hipcc does next, with the same target: so code that its optimiser breaks is broken here too.
void optimize_for_gpu(Module &module) {
    const char *triple = module.getTargetTriple().str().c_str();
    LLVMTargetRef target;
    LLVMGetTargetFromTriple(triple, &target, nullptr);
    auto machine = LLVMCreateTargetMachine(target, triple, gpu->arch.data(), "", LLVMCodeGenLevelAggressive,
                                           LLVMRelocPIC, LLVMCodeModelDefault);
    const char *passes = "default<O3>,amdgpu-lower-module-lds,function(scalarizer,lower-switch,fix-irreducible)";
    check(LLVMRunPasses(wrap(&module), passes, machine, LLVMCreatePassBuilderOptions()));
}

// Adds a function that takes a pointer to each argument, as a launch does. Returns their sizes.
std::vector<size_t> add_entry(Function &kernel) {
    IRBuilder<> builder(kernel.getContext());
    auto *type = FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false);
    auto *entry =
        Function::Create(type, Function::ExternalLinkage, kernel.getName() + entry_suffix, kernel.getParent());
    builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "", entry));
    std::vector<size_t> sizes;
    SmallVector<Value *> arguments;
    for (Argument &parameter : kernel.args()) {
        Type *stored = parameter.hasByRefAttr() ? parameter.getParamByRefType() : parameter.getType();
        Value *slot = builder.CreateConstGEP1_64(builder.getPtrTy(), entry->getArg(0), parameter.getArgNo());
        Value *pointer = builder.CreateLoad(parameter.hasByRefAttr() ? parameter.getType() : builder.getPtrTy(), slot);
        arguments.push_back(parameter.hasByRefAttr() ? pointer : builder.CreateLoad(stored, pointer));
        sizes.push_back(kernel.getDataLayout().getTypeAllocSize(stored));
    }
    builder.CreateCall(&kernel, arguments), builder.CreateRetVoid();
    return sizes;
}

uint32_t most_threads(const Function &kernel) {
    uint32_t most = most_threads_in_block;
    kernel.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString().split(',').second.getAsInteger(10, most);
    return most;
}

uint32_t shared_row(const Function &kernel) {
    MDNode *row = kernel.getMetadata("llvm.amdgcn.lds.kernel.id");
    return row ? mdconst::extract<ConstantInt>(row->getOperand(0))->getZExtValue() : 0;
}

// Leaves nothing that belongs to the GPU's target, and no promise that the models break.
void move_to_host(Module &module) {
    for (const char *name : {"llvm.compiler.used", "llvm.used", "llvm.global_ctors", "llvm.global_dtors"})
        if (auto *list = module.getNamedGlobal(name)) list->eraseFromParent();
    for (GlobalObject &object : module.global_objects()) {
        object.setVisibility(GlobalValue::DefaultVisibility), object.setComdat(nullptr), object.setSection("");
        if (!object.isDeclaration() && !object.hasLocalLinkage()) object.setLinkage(GlobalValue::ExternalLinkage);
    }
    for (GlobalVariable &variable : module.globals()) {
        // The host writes constant memory. The variables for indices have no definition, and nothing reads them.
        variable.setConstant(false), variable.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
        if (!variable.isDeclaration()) continue;
        variable.setInitializer(Constant::getNullValue(variable.getValueType())),
            variable.setLinkage(GlobalValue::InternalLinkage);
    }
    // The host's instructions for bfloat16 flush subnormals.
    static const auto features = LLVMGetHostCPUFeatures() + std::string(",-avx512bf16,-avxneconvert");
    for (Function &function : module) {
        if (function.isIntrinsic()) continue;
        function.setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
        function.setCallingConv(CallingConv::C), function.addFnAttr(Attribute::NoUnwind);
        function.addFnAttr("target-features", features);
        for (Instruction &instruction : instructions(function))
            if (auto *call = dyn_cast<CallInst>(&instruction))
                call->setCallingConv(CallingConv::C), call->setTailCall(false);
    }
}

LLVMOrcLLJITRef new_compiler() {
    if (models.empty()) {
        model_arithmetic(), model_control(), model_lanes(), model_matrices(), model_services();
        LLVMInitializeAMDGPUTargetInfo(), LLVMInitializeAMDGPUTarget(), LLVMInitializeAMDGPUTargetMC();
        LLVMInitializeNativeTarget(), LLVMInitializeNativeAsmPrinter();
    }
    LLVMOrcLLJITRef compiler;
    check(LLVMOrcCreateLLJIT(&compiler, nullptr));
    return compiler;
}

} // namespace

Program load(std::string_view code_object) {
    LLVMOrcLLJITRef compiler = new_compiler();
    CodeObject code(code_object);
    auto *context = new LLVMContext;
    std::unique_ptr<Module> module = link(code, *context);
    optimize_for_gpu(*module);
    module->setTargetTriple(Triple(LLVMOrcLLJITGetTripleString(compiler)));
    module->setDataLayout(LLVMOrcLLJITGetDataLayoutStr(compiler));

    place_shared_variables(*module, code.kernels);
    compute_as_amd(*module);
    replace_assembly(*module);
    auto meeting = mark_meetings(*module);
    if (is_checked) check_accesses(*module), StripDebugInfo(*module);
    check_atomics(*module);
    call_models(*module);

    Program program;
    for (auto &[name, segments] : code.kernels) {
        Function *function = module->getFunction(name);
        if (!function) continue;
        program.kernels[name] = {.name = demangle(name),
                                 .entry = nullptr,
                                 .argument_sizes = add_entry(*function),
                                 .shared_bytes = segments.shared_bytes,
                                 .private_bytes = segments.private_bytes,
                                 .most_threads = most_threads(*function),
                                 .shared_row = shared_row(*function),
                                 .meets = meeting.contains(function)};
    }
    move_to_host(*module);
    for (GlobalVariable &variable : module->globals()) {
        // The checks must know where the program's tables and strings lie too.
        if (is_checked && variable.hasLocalLinkage())
            variable.setName("table"), variable.setLinkage(GlobalValue::ExternalLinkage);
        if (!variable.hasLocalLinkage())
            program.variables[variable.getName().str()] = {
                static_cast<char *>(nullptr), module->getDataLayout().getTypeAllocSize(variable.getValueType())};
    }
    // One thread runs all lanes, so atomics are plain accesses.
    check(LLVMRunPasses(wrap(module.get()), "function(lower-atomic),globaldce,verify", nullptr,
                        LLVMCreatePassBuilderOptions()));

    auto owned = LLVMOrcCreateNewThreadSafeModule(wrap(module.release()),
                                                  LLVMOrcCreateNewThreadSafeContextFromLLVMContext(wrap(context)));
    check(LLVMOrcLLJITAddLLVMIRModule(compiler, LLVMOrcLLJITGetMainJITDylib(compiler), owned));
    auto find = [&](const std::string &name) {
        LLVMOrcExecutorAddress found;
        check(LLVMOrcLLJITLookup(compiler, &found, name.c_str()));
        return found;
    };
    for (auto &[name, kernel] : program.kernels)
        kernel.entry = reinterpret_cast<void (*)(void **)>(find(name + entry_suffix));
    for (auto &[name, memory] : program.variables) memory = {reinterpret_cast<char *>(find(name)), memory.size()};
    return program;
}

} // namespace simulator
