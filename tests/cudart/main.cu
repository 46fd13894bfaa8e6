#include "tests/cudart/cases.h"

#include <vector>

static const Case *cases;

Case::Case(const char *name, void (*run)(void)) : name(name), run(run), next(cases) {
    cases = this;
}

void must(const char *call, cudaError_t result) {
    if (result != cudaSuccess) {
        printf("%s FAILED: %s\n", call, cudaGetErrorName(result));
        cudaGetLastError();
    }
}

int32_t *device_words(size_t count) {
    int32_t *words = nullptr;
    MUST(cudaMalloc(&words, count * sizeof *words));
    MUST(cudaMemset(words, 0, count * sizeof *words));
    return words;
}

int32_t word_at(const void *on_device) {
    int32_t word = -1;
    MUST(cudaMemcpy(&word, on_device, sizeof word, cudaMemcpyDeviceToHost));
    return word;
}

uint32_t checksum(const void *bytes, size_t size) {
    std::vector<uint8_t> copy(size);
    MUST(cudaMemcpy(copy.data(), bytes, size, cudaMemcpyDefault));
    uint32_t sum = 0;
    for (const uint8_t byte : copy) {
        sum = sum * 31 + byte;
    }
    return sum;
}

uint8_t *pattern(size_t size) {
    static std::vector<std::vector<uint8_t>> kept;
    kept.emplace_back(size);
    for (size_t i = 0; i < size; i++) {
        kept.back()[i] = (uint8_t)(i * 7 + i / 251 + 1);
    }
    return kept.back().data();
}

int main(int argc, char **argv) {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    if (argc == 2 && strcmp(argv[1], "--release") == 0) {
        printf("%d\n", CUDART_VERSION);
        return 0;
    }
    for (const Case *entry = cases; entry != nullptr; entry = entry->next) {
        if (argc == 1) {
            puts(entry->name);
        } else if (strcmp(argv[1], entry->name) == 0) {
            entry->run();
            return 0;
        }
    }
    return argc == 1 ? 0 : 2;
}
