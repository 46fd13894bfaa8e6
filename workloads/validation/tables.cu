// Records, text and graphs.
#include <cstdint>

extern "C" __global__ void split_records(const int *records, int count, int *columns) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    for (int field = 0; field < 5; field++) {
        columns[field * count + at] = records[5 * at + field];
    }
}

extern "C" __global__ void join_records(const int *columns, int count, int *records) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    for (int field = 0; field < 7; field++) {
        records[7 * at + field] = columns[field * count + at];
    }
}

extern "C" __global__ void sum_by_group(const int *groups, const int *amounts,
                                        unsigned long long *totals) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&totals[groups[at]], (unsigned long long)amounts[at]);
}

extern "C" __global__ void probe_join(const uint32_t *keys, const uint32_t *table, int slots,
                                      int *found) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    uint32_t slot = keys[at] * 2654435761U % slots;
    while (table[slot] != 0 && table[slot] != keys[at] % 4) {
        slot = (slot + 1) % slots;
    }
    found[at] = slot;
}

extern "C" __global__ void set_bloom_bits(const uint32_t *keys, int words, uint32_t *filter) {
    uint32_t hash = keys[blockIdx.x * blockDim.x + threadIdx.x];
    for (int i = 0; i < 3; i++) {
        hash = (hash ^ hash >> 15) * 0x2c1b3c6dU + i;
        atomicOr(&filter[hash / 32 % words], 1U << hash % 32);
    }
}

extern "C" __global__ void find_pattern(const uint8_t *text, const uint8_t *pattern, int length,
                                        int *matches) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    int same = 0;
    while (same < length && (text[at + same] & 3) == (pattern[same] & 3)) {
        same++;
    }
    if (same == length) {
        atomicAdd(matches, 1);
    }
}

extern "C" __global__ void run_automaton(const uint8_t *text, const int *moves, int length,
                                         int *states) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    int state = 0;
    for (int i = 0; i < length; i++) {
        state = moves[state * 256 + text[at * length + i]];
    }
    states[at] = state;
}

extern "C" __global__ void expand_runs(const int *starts, const int *values, int *out) {
    const int run = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = starts[run]; i < starts[run + 1]; i++) {
        out[i] = values[run];
    }
}

extern "C" __global__ void merge_sorted(const int *a, const int *b, int count, int *out) {
    const int first = 8 * (blockIdx.x * blockDim.x + threadIdx.x);
    int low = max(0, first - count), high = min(first, count);
    while (low < high) {
        const int middle = (low + high) / 2;
        if (a[middle] <= b[first - 1 - middle]) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (int i = low, j = first - low, k = 0; k < 8; k++) {
        out[first + k] = j >= count || (i < count && a[i] <= b[j]) ? a[i++] : b[j++];
    }
}

extern "C" __global__ void exchange_pairs(int distance, uint32_t *keys) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x, other = at ^ distance;
    if (other > at) {
        const uint32_t low = keys[at], high = keys[other];
        if (low > high) {
            keys[at] = high;
            keys[other] = low;
        }
    }
}

extern "C" __global__ void pull_ranks(const int *starts, const int *sources, const float *ranks,
                                      const int *degrees, float *next) {
    const int node = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int i = starts[node]; i < starts[node + 1]; i++) {
        sum += ranks[sources[i]] / (degrees[sources[i]] + 1);
    }
    next[node] = 0.15F + 0.85F * sum;
}

extern "C" __global__ void walk_forest(const int *features, const float *limits, const float *rows,
                                       int trees, int *votes) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    int vote = 0;
    for (int tree = 0; tree < trees; tree++) {
        int node = 1;
        while (node < 256) {
            node = 2 * node +
                   (rows[16 * row + features[tree * 256 + node]] > limits[tree * 256 + node]);
        }
        vote += node % 2;
    }
    votes[row] = vote;
}

extern "C" __global__ void nearest_codes(const uint4 *codes, const uint4 *queries, int count,
                                         int *nearest) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    const uint4 query = queries[at];
    int best = 1 << 30;
    for (int i = 0; i < count; i++) {
        const uint4 code = codes[i];
        const int distance = __popc(code.x ^ query.x) + __popc(code.y ^ query.y) +
                             __popc(code.z ^ query.z) + __popc(code.w ^ query.w);
        best = min(best, distance << 16 | i);
    }
    nearest[at] = best;
}
