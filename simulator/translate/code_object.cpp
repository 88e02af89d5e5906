#include "code_object.h"

#include "../machine/model.h"
#include "../stop.h"
#include "program.h"

#include <llvm/Object/ObjectFile.h>

namespace simulator {

std::string_view code_object(const char *fat_binary, const Gpu &gpu) {
    constexpr std::string_view magic = "__CLANG_OFFLOAD_BUNDLE__";
    if (std::string_view(fat_binary, magic.size()) != magic) return {};
    const char *at = fat_binary + magic.size();
    for (auto count = take<uint64_t>(at); count--;) {
        auto [offset, size, length] = take<std::array<uint64_t, 3>>(at);
        std::string_view target(std::exchange(at, at + length), length);
        if (target.substr(0, target.find(':')).ends_with(gpu.arch)) return {fat_binary + offset, size};
    }
    return {};
}

CodeObject::CodeObject(std::string_view elf) {
    using llvm::cantFail;
    auto file = cantFail(llvm::object::ObjectFile::createObjectFile({elf, "code object"}));
    for (auto &section : file->sections()) {
        if (cantFail(section.getName()) != ".llvmbc") continue;
        // The linker put the modules end to end. Each starts with LLVM's magic and its block of identification.
        constexpr std::string_view start("BC\xc0\xde\x35\x14\0\0", 8);
        for (std::string_view rest = cantFail(section.getContents()); !rest.empty();
             rest.remove_prefix(modules.back().size()))
            modules.push_back(rest.substr(0, rest.find(start, 1)));
    }
    if (modules.empty())
        unmodelled("a kernel that wasn't compiled for the simulator, such as a library's or one of an earlier build,");
    for (auto &symbol : file->symbols()) {
        llvm::StringRef name = cantFail(symbol.getName());
        if (!name.consume_back(".kd")) continue;
        auto section = cantFail(symbol.getSection());
        const char *at =
            cantFail(section->getContents()).data() + cantFail(symbol.getAddress()) - section->getAddress();
        kernels[name.str()] = take<Segments>(at);
    }
}

} // namespace simulator
