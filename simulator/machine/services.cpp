// What the device library asks of the host: printing, and a heap.
#include "current.h"
#include "faults.h"
#include "model.h"

#include <bit>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <variant>

namespace simulator {
namespace {

// The format, and then its arguments.
struct Message {
    std::FILE *file;
    std::deque<std::variant<uint64_t, std::string>> parts;
};

template <class T> T next(Message &message) {
    if (message.parts.empty()) return {};
    T *part = std::get_if<T>(&message.parts.front());
    T value = part ? *part : T{};
    message.parts.pop_front();
    return value;
}

int print_one(Message &message, std::string specifier) {
    for (size_t star; (star = specifier.find('*')) != specifier.npos;)
        specifier.replace(star, 1, std::to_string(int(next<uint64_t>(message))));
    auto print = [&](auto value) { return std::fprintf(message.file, specifier.c_str(), value); };
    if (specifier.back() == '%') return print(0);
    if (specifier.back() == 's') return print(next<std::string>(message).c_str());
    uint64_t word = next<uint64_t>(message);
    return std::string_view("aAeEfFgG").contains(specifier.back()) ? print(std::bit_cast<double>(word)) : print(word);
}

// The last part of a message prints it, and gives its length.
uint64_t go_on(Message *message, bool is_last) {
    if (!is_last) return std::bit_cast<uint64_t>(message);
    std::string format = next<std::string>(*message);
    uint64_t length = 0;
    flockfile(message->file);
    for (size_t at = 0; at < format.size(); at++) {
        size_t end = format[at] == '%' ? format.find_first_of("%diouxXaAeEfFgGcsp", at + 1) : format.npos;
        length += end == format.npos ? std::fputc(format[at], message->file) != EOF
                                     : print_one(*message, format.substr(at, end + 1 - at));
        if (end != format.npos) at = end;
    }
    funlockfile(message->file), delete message;
    return length;
}

uint64_t append_words(Message *message, int count, std::array<uint64_t, 7> words, int is_last) {
    message->parts.insert(message->parts.end(), words.begin(), words.begin() + count);
    return go_on(message, is_last);
}

uint64_t append_text(Message *message, const char *text, uint64_t, int is_last) {
    message->parts.emplace_back(text ? text : "");
    return go_on(message, is_last);
}

} // namespace

void model_services() {
    meeting("__ockl_printf_begin"), alone("__ockl_printf_begin", [] { return new Message{stdout, {}}; });
    alone("__ockl_fprintf_stderr_begin", [] { return new Message{stderr, {}}; });
    for (std::string family : {"__ockl_printf", "__ockl_fprintf"})
        alone<append_words>(family + "_append_args"), alone<append_text>(family + "_append_string_n");
    alone("__ockl_dm_alloc", [](size_t bytes) {
        auto *memory = static_cast<char *>(bytes ? std::malloc(bytes) : nullptr);
        return set_usable({memory, memory ? bytes : 0}, true), memory;
    });
    alone("__ockl_dm_dealloc", [](void *memory) { std::free(memory); });
}

} // namespace simulator
