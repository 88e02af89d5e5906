#define TEXT(operation) #operation
#define BINARY(name, operation) \
    __device__ inline int name(int left, int right) { \
        asm(TEXT(operation) ".s32 %0, %0, %1;" : "+r"(left) : "r"(right)); \
        return left; \
    }
