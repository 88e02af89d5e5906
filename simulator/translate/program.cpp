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
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace simulator {
namespace {

void check(LLVMErrorRef error) {
    if (error) stop(unmodelled_status, std::string("LLVM failed: ") + LLVMGetErrorMessage(error));
}

bool is_kernel(const Function &function) { return function.getCallingConv() == CallingConv::AMDGPU_KERNEL; }

void erase_lists(Module &module) {
    for (const char *name : {"llvm.compiler.used", "llvm.used", "llvm.global_ctors", "llvm.global_dtors"})
        if (auto *list = module.getNamedGlobal(name)) list->eraseFromParent();
}

// All kernels share the variables, so those become external. Other functions become internal.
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
    erase_lists(*all);
    for (GlobalObject &object : all->global_objects()) {
        auto *function = dyn_cast<Function>(&object);
        if (function ? function->isDeclaration() : object.getAddressSpace() == shared_space) continue;
        object.setVisibility(GlobalValue::DefaultVisibility), object.setComdat(nullptr);
        object.setLinkage(function && !is_kernel(*function) ? Function::InternalLinkage : Function::ExternalLinkage);
        if (!object.hasName()) object.setName("unnamed");
        // The variables for indices have no definition, and nothing reads them.
        if (object.isDeclaration())
            cast<GlobalVariable>(object).setInitializer(Constant::getNullValue(object.getValueType()));
    }
    return all;
}

// The copy has a kernel, what that calls, and the values of the constants.
std::unique_ptr<Module> copy_for(const Function &kernel) {
    SmallSetVector<const GlobalValue *, 16> used;
    used.insert(&kernel);
    for (size_t at = 0; at < used.size(); at++)
        for (const Instruction &instruction : instructions(cast<Function>(used[at])))
            if (auto *call = dyn_cast<CallInst>(&instruction); call && isa<Function>(call->getCalledOperand()))
                used.insert(cast<Function>(call->getCalledOperand()));
    ValueToValueMapTy copies;
    auto copy = CloneModule(*kernel.getParent(), copies, [&](const GlobalValue *value) {
        auto *variable = dyn_cast<GlobalVariable>(value);
        return variable ? variable->isConstant() || variable->getAddressSpace() == shared_space : used.contains(value);
    });
    for (GlobalVariable &variable : copy->globals())
        if (variable.hasInitializer() && variable.getAddressSpace() != shared_space)
            variable.setLinkage(GlobalValue::AvailableExternallyLinkage);
    return copy;
}

LLVMTargetMachineRef machine_for(const Module &module, const char *processor) {
    const char *triple = module.getTargetTriple().str().c_str();
    LLVMTargetRef target;
    LLVMGetTargetFromTriple(triple, &target, nullptr);
    return LLVMCreateTargetMachine(target, triple, processor, "", LLVMCodeGenLevelAggressive, LLVMRelocPIC,
                                   LLVMCodeModelDefault);
}

// What hipcc does next, with the same target: so code that its optimiser breaks is broken here too.
void optimize_for_gpu(Module &module) {
    static auto machine = machine_for(module, gpu->arch.data());
    const char *passes = "default<O3>,amdgpu-lower-module-lds,function(scalarizer,lower-switch,fix-irreducible)";
    check(LLVMRunPasses(wrap(&module), passes, machine, LLVMCreatePassBuilderOptions()));
}

// These passes change no result. They take out of a loop over threads what is the same for all.
void optimize_loop(Function &function, const std::string &more) {
    static auto machine = machine_for(*function.getParent(), LLVMGetHostCPUName());
    std::string passes = "early-cse<memssa>,loop-mssa(licm)" + more;
    check(LLVMRunPassesOnFunction(wrap(&function), passes.c_str(), machine, LLVMCreatePassBuilderOptions()));
}

Kernel describe(const Function &function, CodeObject::Segments segments, bool meets) {
    Kernel kernel{};
    kernel.name = demangle(function.getName()), kernel.meets = meets, kernel.most_threads = most_threads_in_block;
    kernel.shared_bytes = segments.shared_bytes, kernel.private_bytes = segments.private_bytes;
    kernel.registers = segments.registers;
    StringRef sizes = function.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString();
    sizes.split(',').second.getAsInteger(10, kernel.most_threads);
    if (MDNode *row = function.getMetadata("llvm.amdgcn.lds.kernel.id"))
        kernel.shared_row = mdconst::extract<ConstantInt>(row->getOperand(0))->getZExtValue();
    size_t end = 0;
    for (const Argument &parameter : function.args()) {
        bool is_by_reference = parameter.hasByRefAttr();
        Type *type = is_by_reference ? parameter.getParamByRefType() : parameter.getType();
        MaybeAlign given = is_by_reference ? parameter.getParamAlign() : std::nullopt;
        end = kernel.argument_offsets.emplace_back(
            alignTo(end, function.getDataLayout().getValueOrABITypeAlignment(given, type)));
        end += kernel.argument_sizes.emplace_back(function.getDataLayout().getTypeAllocSize(type));
    }
    return kernel;
}

// Leaves nothing that belongs to the GPU's target, and no promise that the models break.
void move_to_host(Module &module) {
    erase_lists(module);
    for (Function &function : module)
        if (is_kernel(function) && !function.isDeclaration()) function.setLinkage(Function::InternalLinkage);
    for (GlobalVariable &variable : module.globals()) {
        // The checks must know where the tables and strings that the optimiser made lie too.
        static size_t count;
        if (variable.hasLocalLinkage()) variable.setName("table." + Twine(count++));
        variable.setLinkage(GlobalValue::ExternalLinkage), variable.setDSOLocal(false), variable.setSection("");
        // The host writes constant memory.
        variable.setConstant(false), variable.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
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
        LLVMInitializeNativeTarget(), LLVMInitializeNativeAsmPrinter(), LLVMInitializeNativeAsmParser();
    }
    LLVMOrcLLJITRef compiler;
    check(LLVMOrcCreateLLJIT(&compiler, nullptr));
    return compiler;
}

} // namespace

struct Program::Source {
    CodeObject code;
    LLVMOrcLLJITRef compiler = new_compiler();
    LLVMContext *context = new LLVMContext;
    LLVMOrcThreadSafeContextRef owner = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(wrap(context));
    // This is null once all kernels are compiled.
    std::unique_ptr<Module> all = link(code, *context);
    std::map<std::string, Kernel> kernels{};

    char *find(const std::string &name) const {
        LLVMOrcExecutorAddress found;
        check(LLVMOrcLLJITLookup(compiler, &found, name.c_str()));
        return reinterpret_cast<char *>(found);
    }

    // Compiles a module's kernels, and returns the variables that it defines.
    std::map<std::string, std::span<char>> compile(std::unique_ptr<Module> module) {
        optimize_for_gpu(*module);
        module->setTargetTriple(Triple(LLVMOrcLLJITGetTripleString(compiler)));
        module->setDataLayout(LLVMOrcLLJITGetDataLayoutStr(compiler));

        place_shared_variables(*module, code.kernels);
        std::map<Function *, Function *> rows;
        for (Function &function : *module)
            if (is_checked && is_kernel(function) && !function.isDeclaration())
                rows[&function] = add_unchecked_row(function);
        compute_as_amd(*module);
        replace_assembly(*module);
        auto meeting = mark_meetings(*module);
        check_accesses(*module), StripDebugInfo(*module);
        share_among_cores(*module);
        read_positions(*module);
        call_models(*module);

        std::vector<std::pair<Function *, Kernel *>> own;
        for (Function &function : *module) {
            std::string name = function.getName().str();
            if (!is_kernel(function) || function.isDeclaration() || !code.kernels.contains(name)) continue;
            kernels[name] = describe(function, code.kernels[name], meeting.contains(&function));
            own.emplace_back(&function, &kernels[name]);
        }
        move_to_host(*module);
        std::map<std::string, Kernel *> entries;
        for (auto [function, kernel] : own) {
            Function *entry = add_entry(*function, kernel->meets, rows[function]);
            if (!kernel->meets) optimize_loop(*entry, "");
            if (rows[function]) optimize_loop(*rows[function], ",simplifycfg,loop-vectorize");
            entries[entry->getName().str()] = kernel;
        }
        check(LLVMRunPasses(wrap(module.get()), "globaldce,verify", nullptr, LLVMCreatePassBuilderOptions()));
        std::map<std::string, size_t> sizes;
        for (GlobalVariable &variable : module->globals())
            if (!variable.isDeclaration())
                sizes[variable.getName().str()] = module->getDataLayout().getTypeAllocSize(variable.getValueType());

        auto owned = LLVMOrcCreateNewThreadSafeModule(wrap(module.release()), owner);
        check(LLVMOrcLLJITAddLLVMIRModule(compiler, LLVMOrcLLJITGetMainJITDylib(compiler), owned));
        for (auto &[name, kernel] : entries) kernel->entry = reinterpret_cast<decltype(Kernel::entry)>(find(name));
        std::map<std::string, std::span<char>> variables;
        for (auto &[name, size] : sizes) set_usable(variables[name] = {find(name), size}, true);
        return variables;
    }
};

Program::Program(std::string_view code_object) : source(new Source{CodeObject(code_object)}) {
    // A pointer to a function may pass from any kernel to any other, and then all are compiled together.
    bool has_pointers = any_of(*source->all, [](Function &function) {
        return function.removeDeadConstantUsers(), function.hasAddressTaken();
    });
    ValueToValueMapTy copies;
    auto is_variable = [](const GlobalValue *value) { return isa<GlobalVariable>(value); };
    variables = source->compile(has_pointers ? std::move(source->all) : CloneModule(*source->all, copies, is_variable));
}

const Kernel *Program::kernel(const std::string &name) {
    if (source->all && !source->kernels.contains(name) && source->code.kernels.contains(name))
        if (const Function *function = source->all->getFunction(name)) source->compile(copy_for(*function));
    auto found = source->kernels.find(name);
    return found == source->kernels.end() ? nullptr : &found->second;
}

} // namespace simulator
